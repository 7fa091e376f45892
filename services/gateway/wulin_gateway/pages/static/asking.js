// A question that is asked before something is lost.

import { html } from "./dom.js";
import { wording } from "./session.js";

/** `choices` has a label for each answer. Resolves to the answer, or to "" if it is cancelled. */
export function ask(question, choices) {
  const buttons = Object.entries(choices).map(([value, label]) => html("button", { value }, label));
  const cancel = html("button", { value: "", autofocus: "" }, wording.say("asking.cancel"));
  const dialog = html(
    "dialog",
    { role: "alertdialog", "aria-labelledby": "question" },
    html("p", { id: "question" }, question),
    html("form", { method: "dialog", class: "actions" }, buttons, cancel),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((answer) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      answer(dialog.returnValue);
    });
  });
}
