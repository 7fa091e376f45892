// Keeps the editor's code, the stored drafts and the server's latest version in step.

import { ask } from "./asking.js";
import { asOwner, editor, editorForm, fighter } from "./editor-form.js";
import { html } from "./dom.js";
import { Drafts } from "./drafts.js";
import { tell, wording } from "./session.js";
import { localiseTimes } from "./site.js";

const byId = (id) => document.getElementById(id);
const asInEditor = (code) => code.replaceAll(/\r\n?/g, "\n");
const drafts = new Drafts(fighter);

/** `{version, code}`. Before the first submission it is version 0, the starter. */
let latest;
/** The latest version that the author of the editor's code knew of, or null if that is unknown. */
let base;
/** The code of the past version that was restored last. */
let restored;
let isStored = true;

export const versions = () => ({ latest: latest.version, base });
export const isDraft = () => editor.code !== latest.code;
const isOnlyHere = () => isDraft() && editor.code !== restored;
export const hasDrafts = () => isOnlyHere() || otherDrafts().length > 0;

/** Each different text once. */
function otherDrafts() {
  const seen = new Set([editor.code, latest.code]);
  return drafts.others().filter(({ code }) => !seen.has(code) && seen.add(code));
}

function succeeds(storing) {
  try {
    storing();
    return true;
  } catch (error) {
    if (error.name !== "QuotaExceededError") throw error;
    return false;
  }
}

function keep() {
  if (!isDraft()) base = latest.version;
  const draft = isDraft() ? { code: editor.code, base, restored: !isOnlyHere() } : null;
  isStored = succeeds(() => drafts.keep(draft)) || !isOnlyHere();
  const isSubmitted = latest.version && !isDraft();
  byId("saved").textContent = wording.say(`workshop.${isSubmitted ? "saved" : "unsaved"}`, latest);
  byId("unstored").hidden = isStored;
  byId("newer").hidden = (base ?? 0) >= latest.version;
  byId("newer-text").textContent = wording.say(`drafts.${base === null ? "undated" : "newer"}`, latest);
  byId("open-latest").textContent = wording.say("drafts.open_version", latest);
  listDrafts();
}

function listDrafts() {
  const others = otherDrafts();
  byId("drafts").hidden = !others.length;
  byId("drafts").querySelector("ul").replaceChildren(...others.map(draftRow));
  localiseTimes(byId("drafts"));
}

function draftRow(draft) {
  const known = new Set(latest.code.split("\n"));
  const firstChange = draft.code.split("\n").find((line) => line.trim() && !known.has(line));
  const remove = async () => {
    if (!(await ask(wording.say("drafts.delete_one"), { yes: wording.say("drafts.delete") }))) return;
    drafts.remove(draft.code);
    keep();
  };
  return html(
    "li",
    {},
    html("code", {}, firstChange?.trim().slice(0, 200)),
    draft.time ? html("time", { datetime: new Date(draft.time).toISOString() }) : null,
    html("button", { type: "button", onclick: () => load(draft) }, wording.say("drafts.open")),
    html("button", { type: "button", onclick: remove }, wording.say("drafts.delete")),
  );
}

/** Puts other code in the editor, after setting aside what was there. False if the author stops it. */
async function load(next) {
  if (isOnlyHere() && !succeeds(() => drafts.setAside({ code: editor.code, base }))) {
    const choices = { yes: wording.say("drafts.replace") };
    if (!(await ask(wording.say("drafts.unstored"), choices))) return false;
  }
  base = next.base;
  restored = next.restored ? next.code : undefined;
  editor.replace(next.code);
  keep();
  if (isStored) drafts.remove(next.code);
  return true;
}

export const restore = (code) => load({ code: asInEditor(code), base: latest.version, restored: true });

export function noteSubmitted({ version, code }) {
  base = version;
  if (version >= latest.version) latest = { version, code };
  drafts.remove(code);
  keep();
}

/** Learns of a version that was submitted elsewhere. It replaces the editor's code, but no draft. */
export async function catchUp() {
  const { version, code } = await asOwner("GET", "/me");
  if (version <= latest.version) return;
  const wasDraft = isDraft();
  latest = { version, code: asInEditor(code) };
  if (!wasDraft) {
    editor.replace(latest.code);
    tell(editorForm, wording.say("drafts.arrived", latest));
  }
  keep();
}

export function deleteDrafts() {
  drafts.removeAll();
  isStored = true;
}

export function startEditing({ version, code }) {
  latest = { version, code: asInEditor(code) };
  const draft = drafts.toResume() ?? latest;
  editor.code = draft.code;
  base = draft.base;
  restored = draft.restored ? draft.code : undefined;
  keep();
  if (isStored) drafts.remove(editor.code);
  drafts.remove(latest.code);

  editor.addEventListener("change", keep);
  drafts.onChange((isOwn) => (isOwn ? keep() : listDrafts()));
  byId("open-latest").addEventListener("click", () => load(latest));
  byId("go-on").addEventListener("click", () => {
    base = latest.version;
    keep();
  });
  addEventListener("beforeunload", (event) => isStored || event.preventDefault());
  addEventListener("pageshow", ({ persisted }) => persisted && drafts.isOvertaken() && location.reload());
}
