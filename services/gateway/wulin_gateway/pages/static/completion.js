// Completion of the bot API. It follows a value through properties, indexes and variables.

import { ensureSyntaxTree } from "./codemirror/index.js";
import { html, readJson } from "./dom.js";
import { lexicon } from "./session.js";

const { globals, interfaces } = readJson("bot-api");
const PARAMETERS = { me: { type: "Me" }, enemy: { type: "Enemy" }, game: { type: "Game" } };
const DEFINITIONS = ["VariableDefinition", "PropertyName"];
const ON_IDLE = /\bonIdle\s*([=:]\s*(function\s*)?)?$/;
const PARSING_MS = 2000;
const WORD = /^[\w$]*$/;

const membersOf = (shape) => ({ __proto__: null, ...interfaces[shape?.type], ...shape?.members });

class Shapes {
  // `let a = b, b = a` must come to an end.
  #followed = new Set();

  constructor(state, tree) {
    Object.assign(this, { state, tree });
  }

  #text = (node) => node && this.state.sliceDoc(node.from, node.to);

  /** The member that an expression such as `me.cast` names. */
  member(node) {
    if (node?.name !== "MemberExpression") return undefined;
    return membersOf(this.of(node.firstChild))[this.#text(node.getChild("PropertyName"))];
  }

  of(node) {
    if (node?.name === "VariableName") return this.#ofVariable(node);
    if (node?.name === "ParenthesizedExpression") return this.of(node.firstChild.nextSibling);
    if (node?.name !== "MemberExpression") return undefined;
    return node.getChild("[") ? this.of(node.firstChild)?.item : this.member(node)?.value;
  }

  /** The nearest definition above is taken. Where that says nothing, the usual names do. */
  #ofVariable(node) {
    const name = this.#text(node);
    let definition;
    const enter = (each) => {
      if (!DEFINITIONS.includes(each.name) || this.#text(each) !== name) return;
      if (each.name === "VariableDefinition" || each.matchContext(["PatternProperty"])) {
        definition = each.node;
      }
    };
    this.tree.iterate({ to: node.from, enter });
    const isNew = definition && !this.#followed.has(definition.from);
    this.#followed.add(definition?.from);
    return (isNew && this.#ofDefinition(definition)) || (PARAMETERS[name] ?? globals[name]?.value);
  }

  /** Of a name, or of a pattern such as `{ map }`. */
  #ofDefinition(node) {
    const { parent, nextSibling } = node;
    if (parent.name === "PatternProperty") {
      return membersOf(this.#ofDefinition(parent.parent))[this.#text(parent.firstChild)]?.value;
    }
    if (nextSibling?.name === "Equals") return this.of(nextSibling.nextSibling);
    if (nextSibling?.name === "of") return this.of(nextSibling.nextSibling)?.item;
    const before = this.state.sliceDoc(this.state.doc.lineAt(parent.from).from, parent.from);
    if (parent.name !== "ParamList" || !ON_IDLE.test(before)) return undefined;
    const place = parent.getChildren(",").filter((comma) => comma.to <= node.from).length;
    return Object.values(PARAMETERS)[place];
  }

  /** What a string may be, as an argument, an index or one side of a comparison. */
  stringsFor({ parent, prevSibling: before }) {
    if (before?.name === "(") return this.member(parent.prevSibling)?.argument?.strings;
    if (before?.name === "[") return Object.keys(membersOf(this.of(before.prevSibling)));
    if (before?.name === "CompareOp") return this.of(before.prevSibling)?.strings;
    return undefined;
  }
}

/** A skill, a status or a terrain is described in the reader's language. */
function nounOption(label) {
  const noun = ["skill", "status", "terrain", "sect"].map((kind) => lexicon.nouns[kind][label]);
  const { name, text } = noun.find(Boolean) ?? {};
  return { label, detail: name, info: text };
}

function memberOption([label, { signature, doc }]) {
  const { detail = signature, info = doc && (() => html("span", { lang: "en" }, doc)) } =
    nounOption(label);
  return { label, detail, info };
}

export function completeBotApi(context) {
  const { state, pos, explicit } = context;
  // On a slow machine the editor's own parse lags behind the typing.
  const tree = ensureSyntaxTree(state, pos, PARSING_MS);
  if (!tree) return null;
  const node = tree.resolveInner(pos, -1);
  const from = context.matchBefore(/[\w$]*/).from;
  const shapes = new Shapes(state, tree);
  let options;
  if (node.name === "String") {
    options = from === node.from + 1 && shapes.stringsFor(node)?.map(nounOption);
  } else if ([".", "?.", "PropertyName"].includes(node.name)) {
    options = Object.entries(membersOf(shapes.of(node.parent.firstChild))).map(memberOption);
  } else if (node.name === "VariableName" || (explicit && !node.name.endsWith("Comment"))) {
    options = Object.entries(globals).map(memberOption);
  }
  return options ? { from, options, validFor: WORD } : null;
}
