// What every page's script needs: the reader's words, the API, and the tokens that this tab holds.

import { html, readJson } from "./dom.js";
import { Wording } from "./wording.js";

export const lexicon = readJson("lexicon");
export const wording = new Wording(lexicon);

/** A token lasts as long as the tab. It goes to the API in a header, and never into an address. */
export const tokens = {
  of: (fighter) => sessionStorage.getItem(`token:${fighter}`),
  keep: (fighter, token) => sessionStorage.setItem(`token:${fighter}`, token),
  fighters: () =>
    Object.keys(sessionStorage)
      .filter((key) => key.startsWith("token:"))
      .map((key) => key.slice("token:".length)),
  forget(fighter) {
    sessionStorage.removeItem(`token:${fighter}`);
    tokens.markSaved(fighter);
  },
  /** A new token, of which its owner has no copy yet. */
  markUnsaved: (fighter, name) => sessionStorage.setItem(`unsaved:${fighter}`, name),
  markSaved: (fighter) => sessionStorage.removeItem(`unsaved:${fighter}`),
  unsaved: () =>
    Object.entries(sessionStorage)
      .filter(([key]) => key.startsWith("unsaved:"))
      .map(([key, name]) => ({ fighter: key.slice("unsaved:".length), name })),
};

/** The address of a page, in the language that the reader chose, if they chose one. */
export function link(path) {
  const chosen = new URLSearchParams(location.search).has("lang");
  return chosen ? `${path}?lang=${document.documentElement.lang}` : path;
}

let staying = false;

/** Whether the page is being left for another of this site. It tells once for each departure. */
export function isStaying() {
  const answer = staying;
  staying = false;
  return answer;
}

export function go(path) {
  staying = true;
  location.assign(link(path));
}

document.addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
  const anchor = target.closest("a[href]");
  const page = (address) => address.href.split("#")[0];
  const onlyScrolls = anchor?.hash && page(anchor) === page(location);
  staying = anchor?.origin === location.origin && !(onlyScrolls || ctrlKey || metaKey || shiftKey);
});

/** The API's no, or its silence. Whoever catches it may add `advice`, in the reader's language. */
export class Problem extends Error {
  constructor({ code, detail = "", status, line }) {
    super(detail);
    Object.assign(this, { code, status, line });
  }
}

export async function api(method, path, { token, body } = {}) {
  const headers = {
    "Accept-Language": document.documentElement.lang,
    "Content-Type": "application/json",
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  let response, reply;
  try {
    response = await fetch(`/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const isJson = !response.ok || response.headers.get("Content-Type")?.includes("json");
    reply = await (isJson ? response.json() : response.text());
  } catch {
    throw new Problem({ code: "unreachable" });
  }
  if (!response.ok) throw new Problem(reply);
  return reply;
}

/** The fighter whose token was pasted, which must be `only` if that is given. Keeps the token. */
export async function signIn(pasted, only) {
  // It may come with its header's words, or with the quotes that it had in a file.
  const token = pasted.replace(/^.*\bbearer\s/i, "").replace(/^[\s"'`“”]+|[\s"'`“”,]+$/g, "");
  // What a header cannot carry is no token.
  if (!/^[!-~]+$/.test(token)) throw new Problem({ code: "bad_token" });
  const me = await api("GET", "/me", { token });
  if (only && me.id !== only) throw new Problem({ code: "not_yours" });
  tokens.keep(me.id, token);
  return me;
}

export function tell(form, text, ...details) {
  const notice = form.querySelector(".notice");
  notice.classList.remove("bad");
  notice.replaceChildren(text, ...details);
  return notice;
}

/** Runs `work` unless the form is busy already, and shows a problem in the form's notice. */
export async function attempt(form, work) {
  if (form.ariaBusy) return;
  form.ariaBusy = true;
  tell(form, "");
  try {
    await work();
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    const { code, status, line, message, advice = "" } = problem;
    const keys = [line && "on_line", code, `status_${status}`, "other"];
    const known = keys.find((key) => `problem.${key}` in lexicon.words);
    const heading = html("b", {}, wording.say(`problem.${known}`, { line }));
    const detail = html("span", { class: "detail", lang: "en" }, message);
    tell(form, heading, " ", detail, " ", advice).classList.add("bad");
  } finally {
    form.ariaBusy = null;
  }
}

export function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, () => work(Object.fromEntries(new FormData(form)), event.submitter?.value));
  });
}
