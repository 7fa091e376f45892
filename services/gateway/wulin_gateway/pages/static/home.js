// The match on the home page plays again and again, until the reader pauses it.

import { lexicon } from "./session.js";
import { readShowing } from "./showing.js";
import { mountStage } from "./viewer.js";

const INTERVAL_MS = 4000;

const root = document.getElementById("stage");
if (root) {
  const player = mountStage(root, readShowing(), lexicon);
  let encore;
  player.addEventListener("tick", () => clearTimeout(encore));
  player.addEventListener("finish", () => (encore = setTimeout(() => player.play(), INTERVAL_MS)));
}
