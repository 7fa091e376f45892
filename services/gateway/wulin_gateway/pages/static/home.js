// The home page: a match that plays until the reader pauses it, and the way back to one's fighter.

import { go, lexicon, onSubmit, signIn } from "./session.js";
import { readShowing } from "./showing.js";
import { mountStage } from "./viewer.js";

const INTERVAL_MS = 4000;

onSubmit(document.getElementById("returning"), async ({ token }) => {
  go(`/fighters/${(await signIn(token)).id}`);
});

const root = document.getElementById("stage");
if (root) {
  const player = mountStage(root, readShowing(), lexicon);
  let encore;
  player.addEventListener("tick", () => clearTimeout(encore));
  player.addEventListener("finish", () => (encore = setTimeout(() => player.play(), INTERVAL_MS)));
}
