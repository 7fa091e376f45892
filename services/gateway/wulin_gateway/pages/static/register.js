// Makes a fighter, and shows its token this once.

import { api, link, onSubmit, tokens, wording } from "./session.js";

const form = document.getElementById("registration");
const registered = document.getElementById("registered");
const part = (selector) => registered.querySelector(selector);

let fighter;

onSubmit(form, async ({ name, sect, agent }) => {
  const body = { name, sect, agent: agent.trim() || null };
  const { id, token } = await api("POST", "/fighters", { body });
  const { guide } = registered.dataset;
  part("h1").textContent = wording.say("register.done", { name });
  part("#token").textContent = token;
  part("#briefing").textContent = wording.say("register.briefing", { guide, token });
  part("#to-editor").href = link(`/fighters/${id}`);
  form.hidden = true;
  registered.hidden = false;
  part("h1").focus();
  fighter = id;
  tokens.keep(id, token);
  tokens.markUnsaved(id, name);
});

registered.addEventListener("copied", () => tokens.markSaved(fighter));
document.addEventListener("copy", () => {
  if (fighter && `${getSelection()}`.includes(tokens.of(fighter))) tokens.markSaved(fighter);
});

// The Back button must not bring the token back.
addEventListener("pagehide", () => {
  part("#token").textContent = part("#briefing").textContent = "";
  form.hidden = false;
  registered.hidden = true;
});
