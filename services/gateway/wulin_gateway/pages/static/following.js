// Keeps a page as the server would render it now, for as long as it has <meta name="changing">.
// An element marked `data-scripted` needs an id, and is left alone.

import { finishPage } from "./site.js";

const SHORTEST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 30_000;

const isChanging = (page) => page.querySelector("meta[name=changing]") !== null;
const listeners = [];

let changing = isChanging(document);
let pauseMs = SHORTEST_PAUSE_MS;
let markup, timer;
let queue = Promise.resolve();

/** Changes only what differs, so that focus, selection and scrolling stay as they are. */
function patch(shown, fresh) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.data !== fresh.data) shown.data = fresh.data;
    return;
  }
  if (shown.matches("[data-scripted], noscript")) return;
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  const spare = [...shown.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const place = spare.findIndex(({ nodeName, id }) => nodeName === child.nodeName && id === child.id);
    if (place < 0) return child;
    const [twin] = spare.splice(place, 1);
    patch(twin, child);
    return twin;
  });
  for (const child of spare) child.remove();
  // Moving an element would take its focus away, so the rest is arranged around each that stays.
  let last = null;
  for (const child of children) {
    const next = last ? last.nextSibling : shown.firstChild;
    const stays = child.parentNode === shown && child.nodeType === Node.ELEMENT_NODE;
    const isLater = next?.compareDocumentPosition(child) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (child !== next && !(stays && isLater)) shown.insertBefore(child, next);
    last = child;
  }
}

/** The page's policy lets only XMLHttpRequest parse HTML. */
async function fetchPage() {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "document" });
  request.timeout = LONGEST_PAUSE_MS;
  request.open("GET", location.href);
  await new Promise((settled) => Object.assign(request, { onloadend: settled }).send());
  return request.status === 200 ? request.response : null;
}

async function update() {
  const page = await fetchPage();
  const fresh = page?.querySelector("main");
  changing = !fresh || isChanging(page);
  pauseMs = Math.min(pauseMs * 1.5, LONGEST_PAUSE_MS);
  if (fresh && fresh.innerHTML !== markup) {
    markup = fresh.innerHTML;
    pauseMs = SHORTEST_PAUSE_MS;
    patch(document.querySelector("main"), fresh);
    finishPage(document.querySelector("main"));
    for (const listener of listeners) listener();
  }
  plan();
}

function plan() {
  clearTimeout(timer);
  if (changing) timer = setTimeout(() => document.hidden || refresh(), pauseMs);
}

/** One at a time, so that an older copy never lands on a newer one. */
export const refresh = () => (queue = queue.then(update, update));

/** Calls `listener` whenever the page has changed. */
export const onRefresh = (listener) => listeners.push(listener);

document.addEventListener("visibilitychange", () => document.hidden || refresh());
addEventListener("focus", refresh);
plan();
