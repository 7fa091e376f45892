// The script of a report: a cell of a cross table opens its match. The rest needs no script.

import { readJson } from "./dom.js";
import { mountStage } from "./viewer.js";

const replays = readJson("replays");
const lexicon = readJson("lexicon");
const dialog = document.getElementById("replay");
let player;

// Each is packed by itself, so a report of thousands opens as quickly as one of three.
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

async function watch(index) {
  const { title, caption, showing } = await unpack(replays[index]);
  // A new element each time, so that no earlier player still listens for keys.
  const root = document.createElement("div");
  dialog.querySelector("h2").textContent = title;
  dialog.querySelector("header p").textContent = caption;
  dialog.querySelector(".holder").replaceChildren(root);
  dialog.showModal();
  player?.seek(0);
  player = mountStage(root, showing, lexicon);
  root.querySelector(".play").focus({ preventScroll: true });
}

dialog.addEventListener("close", () => player.seek(0));
document.addEventListener("click", ({ target }) => {
  const index = target.closest("[data-replay]")?.dataset.replay;
  if (index) watch(index);
  else if (target === dialog || target.matches("#replay .close")) dialog.close();
});
