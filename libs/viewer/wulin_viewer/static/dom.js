// Elements are built from nodes and never from markup, so a stranger's text stays text.

function withContent(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  withContent(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  withContent(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const readJson = (id) => JSON.parse(document.getElementById(id).textContent);

/** Falls back to the user's own copy where the clipboard is closed, as it is over plain HTTP. */
export async function copy(text, question) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    prompt(question, text);
    return false;
  }
}
