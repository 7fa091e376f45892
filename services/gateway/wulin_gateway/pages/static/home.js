// The home page: its pictures, a match that plays until it is paused, and the way to one's fighter.

import { paintArea } from "./area-pictures.js";
import { go, lexicon, onSubmit, signIn } from "./session.js";
import { readShowing } from "./showing.js";
import { mountStage } from "./viewer.js";

const INTERVAL_MS = 4000;

for (const canvas of document.querySelectorAll("[data-area]")) paintArea(canvas, canvas.dataset.area);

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
