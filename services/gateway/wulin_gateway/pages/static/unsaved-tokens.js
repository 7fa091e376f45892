// A new fighter's token exists only in this tab. Until it is copied, every page says so, and the
// browser asks before the tab is closed.

import { copy, html } from "./dom.js";
import { isStaying, tokens, wording } from "./session.js";

const reminders = html("aside", { class: "reminders" });

function reminder({ fighter, name }) {
  const saved = () => {
    tokens.markSaved(fighter);
    remind();
  };
  const copyIt = async () => (await copy(tokens.of(fighter), wording.say("token.copy"))) && saved();
  return html(
    "div",
    { class: "warning", role: "alert" },
    html("p", {}, wording.say("token.unsaved", { name: `\u2068${name}\u2069` })),
    html("button", { class: "primary", onclick: copyIt }, wording.say("token.copy")),
    html("button", { onclick: saved }, wording.say("token.saved")),
  );
}

function remind() {
  reminders.replaceChildren(...tokens.unsaved().map(reminder));
}

document.querySelector("main").before(reminders);
remind();
addEventListener("pageshow", ({ persisted }) => persisted && remind());
addEventListener("beforeunload", (event) => {
  if (tokens.unsaved().length && !isStaying()) event.preventDefault();
});
