// What the parts of the owner's page share: the editor, the API as the owner, and the buttons.

import { Editor } from "./editor.js";
import { api, onSubmit, tokens } from "./session.js";

export const { fighter, sect } = document.getElementById("workshop").dataset;
export const editorForm = document.getElementById("editor-form");
export const editor = new Editor(editorForm.querySelector(".editor"));
export const asOwner = (method, path, body) => api(method, path, { token: tokens.of(fighter), body });

/** Calls `work` with the editor's code. A Problem with a `line` that it throws is marked there. */
export async function withCode(work) {
  const { code } = editor;
  editor.mark(null);
  try {
    await work(code);
  } catch (problem) {
    // After an edit the line is another one.
    if (editor.code === code) editor.mark(problem.line, problem.message);
    throw problem;
  }
}

/** By the `value` of a button of the form: a function of its fields and `code`. */
export const actions = {};

onSubmit(editorForm, (fields, action) => withCode((code) => actions[action]({ ...fields, code })));
