// The owner's part of a fighter's page: edit, try, submit, challenge and restore.

import { ask } from "./asking.js";
import { actions, asOwner, editor, editorForm, fighter, sect } from "./editor-form.js";
import { html } from "./dom.js";
import * as editing from "./editing.js";
import { onRefresh, refresh } from "./following.js";
import { api, attempt, go, tell, tokens, wording } from "./session.js";
import "./trial.js";
import "./gauntlet.js";
import "./rematch.js";

const byId = (id) => document.getElementById(id);

/** The new version, or nothing if one from elsewhere is in force and the author leaves it so. */
async function submitOver(replaces, code) {
  try {
    return await asOwner("PUT", `/fighters/${fighter}/code?replaces=${replaces}`, { code });
  } catch (problem) {
    if (problem.code !== "superseded") throw problem;
  }
  await editing.catchUp();
  refresh();
  const version = editing.versions().latest;
  const choices = { yes: wording.say("drafts.submit_anyway") };
  const insists = editing.isDraft() && (await ask(wording.say("drafts.bury", { version }), choices));
  return insists && submitOver(version, code);
}

Object.assign(actions, {
  async submit({ code }) {
    const accepted = await submitOver(editing.versions().base ?? 0, code);
    if (!accepted) return;
    editing.noteSubmitted({ version: accepted.version, code });
    await refresh();
    tell(editorForm, wording.say("workshop.submitted", accepted));
  },
  async challenge({ opponent, map }) {
    const { id } = await asOwner("POST", "/matches", { opponent, map });
    go(`/matches/${id}`);
  },
});

async function forgetToken() {
  if (tokens.unsaved().some((each) => each.fighter === fighter)) {
    if (!(await ask(wording.say("token.forget_unsaved"), { yes: wording.say("token.forget_anyway") }))) return;
  }
  if (editing.hasDrafts()) {
    const choices = { keep: wording.say("drafts.keep_all"), delete: wording.say("drafts.delete_all") };
    const choice = await ask(wording.say("drafts.on_forgetting"), choices);
    if (!choice) return;
    if (choice === "delete") editing.deleteDrafts();
  }
  tokens.forget(fighter);
  location.reload();
}

editorForm.addEventListener("keydown", (event) => {
  const action = (event.ctrlKey || event.metaKey) && { Enter: "trial", s: "submit" }[event.key];
  if (!action) return;
  event.preventDefault();
  editorForm.requestSubmit(editorForm.querySelector(`button[value=${action}]`));
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".restore")) return;
  editorForm.scrollIntoView();
  attempt(editorForm, async () => {
    const { code, version } = await asOwner("GET", `/fighters/${fighter}/code/${target.value}`);
    if (await editing.restore(code)) tell(editorForm, wording.say("workshop.restored", { version }));
  });
});

byId("lock").addEventListener("click", forgetToken);
byId("undo").addEventListener("click", () => editor.undo());
byId("redo").addEventListener("click", () => editor.redo());

export async function openWorkshop(me) {
  const board = await api("GET", "/leaderboard");
  const code = me.code ?? (await api("GET", `/starter.js?sect=${sect}`));
  for (const { id, name, house, version } of board.fighters) {
    if (house || !version || id === fighter) continue;
    // A name may be another fighter's too, and an option can carry no badge.
    editorForm.elements.opponent.append(html("option", { value: id }, `${name} #${id.slice(0, 6)}`));
  }
  editing.startEditing({ version: me.version, code });
  // If this fails, a submission still finds out.
  onRefresh(() => editing.catchUp().catch(() => {}));
  // The Back button must not bring back a page whose token has been forgotten.
  addEventListener("pageshow", () => tokens.of(fighter) || location.reload());
}
