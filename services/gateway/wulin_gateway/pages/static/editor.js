// A textarea with line numbers, indentation, and a mark on the line at fault.

const INDENT = "  ";

export class Editor {
  #tabLeaves = false;

  constructor(root) {
    this.root = root;
    this.text = root.querySelector("textarea");
    this.text.addEventListener("input", () => this.#refresh());
    this.text.addEventListener("scroll", () => {
      root.style.setProperty("--scrolled", `${this.text.scrollTop}px`);
    });
    this.text.addEventListener("keydown", (event) => this.#press(event));
  }

  get code() {
    return this.text.value;
  }

  set code(code) {
    this.text.value = code;
    this.#refresh();
  }

  /** Unlike setting `code`, this can be undone. */
  replace(code) {
    this.text.select();
    this.#type(code);
    this.text.setSelectionRange(0, 0);
    this.text.scrollTop = 0;
  }

  /** With no line, takes the mark away. */
  mark(line) {
    const { root, text } = this;
    const mark = root.querySelector("mark");
    mark.hidden = !line;
    if (!line) return;
    mark.dataset.line = line;
    root.style.setProperty("--line", line - 1);
    text.scrollTop = (line - 1) * mark.offsetHeight - text.clientHeight / 2;
  }

  #refresh() {
    const numbers = this.code.split("\n").map((_, index) => index + 1);
    this.root.querySelector(".gutter").textContent = numbers.join("\n");
    this.mark(null);
  }

  #press(event) {
    const { key, shiftKey, ctrlKey, metaKey, isComposing } = event;
    const leaves = this.#tabLeaves;
    this.#tabLeaves = key === "Escape";
    if (ctrlKey || metaKey || shiftKey || isComposing) return;
    const { selectionStart, selectionEnd } = this.text;
    if (key === "Tab" && !leaves) {
      const selected = this.code.slice(selectionStart, selectionEnd);
      this.#type(INDENT + selected.replaceAll(/\n(?=.)/g, `\n${INDENT}`));
    } else if (key === "Enter") {
      const line = this.code.slice(0, selectionStart).split("\n").at(-1);
      this.#type(`\n${/^[ \t]*/.exec(line)[0]}${line.endsWith("{") ? INDENT : ""}`);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** execCommand is deprecated, but it is the only way to type that keeps the undo history. */
  #type(text) {
    this.text.focus();
    document.execCommand("insertText", false, text);
  }
}
