// What every page does: paint its portraits, localise its times, and copy on request.

import { copy } from "./dom.js";
import { paintSect, paintSkill } from "./portraits.js";
import { wording } from "./session.js";
import "./unsaved-tokens.js";

const clock = new Intl.DateTimeFormat(document.documentElement.lang, {
  dateStyle: "medium",
  timeStyle: "short",
});

export function localiseTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    time.textContent = clock.format(new Date(time.dateTime));
  }
}

/** Finishes what the server rendered. */
export function finishPage(root) {
  localiseTimes(root);
  for (const canvas of root.querySelectorAll("canvas[data-sect]")) {
    const { sect, skill, stance = "ready" } = canvas.dataset;
    if (skill) paintSkill(canvas, sect, skill, "a", 220);
    else paintSect(canvas, sect, stance);
  }
}

finishPage(document);

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    const text = document.getElementById(button.dataset.copy).textContent;
    if (!(await copy(text, wording.say("nav.copy")))) return;
    button.textContent = wording.say("nav.copied");
    button.dispatchEvent(new Event("copied", { bubbles: true }));
  });
  button.addEventListener("blur", () => (button.textContent = wording.say("nav.copy")));
}

// A change of language keeps the frame that the address names.
for (const anchor of document.querySelectorAll(".languages a")) {
  anchor.addEventListener("click", () => (anchor.hash = location.hash));
}
