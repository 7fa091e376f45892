// Opens a fighter's page to its owner. Only then is the editor loaded.

import { Problem, attempt, onSubmit, signIn, tokens } from "./session.js";

const { fighter } = document.getElementById("workshop").dataset;
const unlock = document.getElementById("unlock");

async function open(token) {
  const me = await signIn(token, fighter);
  const { openWorkshop } = await import("./workshop.js").catch((error) => {
    throw new Problem({ code: "no_editor", detail: error.message });
  });
  await openWorkshop(me);
  const wasTyping = unlock.contains(document.activeElement);
  unlock.reset();
  unlock.hidden = true;
  document.getElementById("editing").hidden = false;
  document.body.classList.add("owner");
  if (wasTyping) document.querySelector("#editor-form h2").focus();
}

onSubmit(unlock, ({ token }) => open(token));

if (tokens.of(fighter)) attempt(unlock, () => open(tokens.of(fighter)));
