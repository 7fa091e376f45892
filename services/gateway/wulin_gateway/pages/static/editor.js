// CodeMirror, with the bot API's completion and a mark on the line at fault.

import * as cm from "./codemirror/index.js";
import { completeBotApi } from "./completion.js";
import { html } from "./dom.js";
import { lexicon, wording } from "./session.js";

const { Decoration, EditorState, EditorView } = cm;
const javascript = await cm.languages.find(({ name }) => name === "JavaScript").load();

// CodeMirror allows 2 s between Esc and Tab, which not everyone can manage.
const TAB_LEAVES_FOR_MS = 60_000;

const phrases = Object.fromEntries(
  Object.entries(lexicon.words)
    .filter(([key]) => key.startsWith("codemirror."))
    .map(([key, text]) => [key.slice("codemirror.".length), text]),
);

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "20px" },
  ".cm-gutters": { border: "none", background: "#ece4cf", color: "var(--muted)" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "#9c6c0c14" },
  ".cm-panels, .cm-tooltip": { background: "var(--paper)", borderColor: "#a99f88" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", lineHeight: "1.5" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--blue)" },
  ".cm-completionIcon": { display: "none" },
  ".cm-completionDetail": { fontStyle: "normal", opacity: "0.75" },
  // Where there is no room beside the list, the description would cover it.
  ".cm-tooltip.cm-completionInfo[class*=narrow]": {
    inset: "100% 0 auto !important",
    width: "auto",
    maxWidth: "none !important",
  },
  ".cm-line.fault": { background: "#b0302126" },
  ".fault-message": { padding: "0 6px", background: "var(--red)", color: "var(--sheet)" },
});

class FaultMessage extends cm.WidgetType {
  constructor(message) {
    super();
    this.message = message;
  }

  toDOM() {
    return html("div", { class: "fault-message", lang: "en" }, this.message);
  }
}

const setMark = cm.StateEffect.define();
const marks = cm.StateField.define({
  create: () => Decoration.none,
  update(shown, { docChanged, effects }) {
    return effects.find((each) => each.is(setMark))?.value ?? (docChanged ? Decoration.none : shown);
  },
  provide: (field) => EditorView.decorations.from(field),
});

let isTabbing = false;
addEventListener("keydown", ({ key }) => (isTabbing = key === "Tab"));
addEventListener("pointerdown", () => (isTabbing = false));

const extensions = [
  // Ctrl+Enter runs a trial, so it must not also insert a line.
  cm.keymap.of([{ key: "Mod-Enter", run: () => true }]),
  cm.basicSetup,
  cm.keymap.of([cm.indentWithTab]),
  EditorView.domEventObservers({
    // The browser would put the cursor at the start, and not where it was left.
    focus: (_, view) => isTabbing && view.focus(),
    keyup: ({ key }, view) => key === "Escape" && view.setTabFocusMode(TAB_LEAVES_FOR_MS),
  }),
  javascript,
  javascript.language.data.of({ autocomplete: completeBotApi }),
  marks,
  theme,
  EditorView.lineWrapping,
  EditorState.phrases.of(phrases),
  EditorView.contentAttributes.of({
    "aria-label": wording.say("workshop.code"),
    "aria-description": wording.say("workshop.keys"),
  }),
];

/** Sends `change` after each edit. */
export class Editor extends EventTarget {
  #view;

  constructor(host) {
    super();
    // In a shadow root CodeMirror needs no <style> element, which the page's policy forbids.
    this.#view = new EditorView({ parent: host.attachShadow({ mode: "open" }) });
  }

  /** Every line ends in \n. */
  get code() {
    return this.#view.state.doc.toString();
  }

  /** Starts afresh, with nothing to undo. */
  set code(doc) {
    const listener = EditorView.updateListener.of(({ docChanged }) => {
      if (docChanged) this.dispatchEvent(new Event("change"));
    });
    this.#view.setState(EditorState.create({ doc, extensions: [extensions, listener] }));
  }

  /** Unlike setting `code`, this can be undone. */
  replace(insert) {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert },
      selection: { anchor: 0 },
      annotations: cm.isolateHistory.of("full"),
    });
    this.#view.scrollDOM.scrollTop = 0;
  }

  undo() {
    cm.undo(this.#view);
  }

  redo() {
    cm.redo(this.#view);
  }

  /** With no line, takes the mark away. So does an edit. */
  mark(line, message) {
    if (!line) return this.#view.dispatch({ effects: setMark.of(Decoration.none) });
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    const shown = Decoration.set([
      Decoration.line({ class: "fault" }).range(from),
      Decoration.widget({ widget: new FaultMessage(message), block: true, side: 1 }).range(to),
    ]);
    const reveal = EditorView.scrollIntoView(from, { yMargin: 80 });
    return this.#view.dispatch({ effects: [setMark.of(shown), reveal], selection: { anchor: to } });
  }
}
