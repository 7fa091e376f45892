// The owner's part of a fighter's page: edit, try, submit, challenge and restore.

import { actions, asOwner, desk, editor, fighter, sect } from "./desk.js";
import { html } from "./dom.js";
import { Problem, api, attempt, link, onSubmit, tell, tokens, wording } from "./session.js";
import { localiseTimes } from "./site.js";
import "./trial.js";

const byId = (id) => document.getElementById(id);
const unlock = byId("unlock");
const draftKey = `draft:${fighter}`;

let submitted;

// A textarea turns every line ending into \n.
const isDraft = () => editor.code !== submitted.code?.replaceAll(/\r\n?/g, "\n");

function showState() {
  byId("saved").textContent = wording.say(`workshop.${isDraft() ? "unsaved" : "saved"}`, submitted);
}

/** An edit that has not been submitted outlasts the tab. */
function keepDraft() {
  showState();
  if (isDraft()) localStorage.setItem(draftKey, editor.code);
  else localStorage.removeItem(draftKey);
}

async function open(token) {
  // What a header cannot carry is no token.
  if (!/^[!-~]+$/.test(token)) throw new Problem({ code: "bad_token" });
  const [me, board] = await Promise.all([api("GET", "/me", { token }), api("GET", "/leaderboard")]);
  if (me.id !== fighter) throw new Problem({ code: "not_yours" });
  tokens.keep(fighter, token);
  submitted = me;
  editor.code =
    localStorage.getItem(draftKey) ?? me.code ?? (await api("GET", `/starter.js?sect=${sect}`));
  showState();
  for (const { id, name, house, version } of board.fighters) {
    if (house || !version || id === fighter) continue;
    desk.elements.opponent.append(html("option", { value: id }, name));
  }
  unlock.hidden = true;
  byId("bench").hidden = false;
  document.body.classList.add("owner");
}

/** The server renders the versions, so a fresh copy of the page has the new one. */
async function refreshVersions() {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "document" });
  request.open("GET", location.href);
  await new Promise((settled) => Object.assign(request, { onloadend: settled }).send());
  if (request.status !== 200) return;
  for (const id of ["versions", "standing"]) {
    byId(id).replaceWith(request.response.getElementById(id));
  }
  localiseTimes(byId("versions"));
}

Object.assign(actions, {
  async submit({ code }) {
    const { version } = await asOwner("PUT", `/fighters/${fighter}/code`, { code });
    submitted = { code, version };
    keepDraft();
    await refreshVersions();
    tell(desk, wording.say("workshop.submitted", { version }));
  },
  async challenge({ opponent, map }) {
    const { id } = await asOwner("POST", "/matches", { opponent, map });
    location.assign(link(`/matches/${id}`));
  },
});

onSubmit(unlock, ({ token }) => open(token.trim()));

desk.addEventListener("input", ({ target }) => target.name === "code" && keepDraft());

desk.addEventListener("keydown", (event) => {
  const action = (event.ctrlKey || event.metaKey) && { Enter: "trial", s: "submit" }[event.key];
  if (!action) return;
  event.preventDefault();
  desk.requestSubmit(desk.querySelector(`button[value=${action}]`));
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".restore")) return;
  desk.scrollIntoView();
  attempt(desk, async () => {
    const { code, version } = await asOwner("GET", `/fighters/${fighter}/code/${target.value}`);
    editor.replace(code);
    tell(desk, wording.say("workshop.restored", { version }));
  });
});

byId("lock").addEventListener("click", () => {
  tokens.forget(fighter);
  localStorage.removeItem(draftKey);
  location.reload();
});

if (tokens.of(fighter)) attempt(unlock, () => open(tokens.of(fighter)));
