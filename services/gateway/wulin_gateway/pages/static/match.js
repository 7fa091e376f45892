// The replay page. A fighter's owner also gets its console output and its errors' text.

import { api, lexicon, tokens } from "./session.js";
import { readShowing } from "./showing.js";
import { mountViewer } from "./viewer.js";

const showing = readShowing();
const { match } = showing.replay;

for (const side of Object.keys(showing.diagnoses ?? {})) {
  const token = tokens.of(match[side].id);
  if (!token) continue;
  // If the token no longer works, the public diagnosis stands.
  const own = await api("GET", `/matches/${match.id}/diagnostics`, { token }).catch(() => null);
  if (own) showing.diagnoses[side] = own.diagnostics[side];
}

mountViewer(document.getElementById("viewer"), showing, lexicon);
