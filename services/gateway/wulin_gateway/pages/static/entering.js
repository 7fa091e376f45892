// Enters a fighter's latest version in a tournament, or withdraws it, and follows the entries.

import { Problem, api, onSubmit, signIn, tell, tokens, wording } from "./session.js";

const LOOK_EVERY_MS = 10_000;

const form = document.getElementById("entering");
const { tournament } = form.dataset;
const { token, invitation } = form.elements;

// The tab keeps an invitation's code while its holder goes off to register and write a fighter.
const kept = `invitation:${tournament}`;
const linked = new URLSearchParams(location.hash.slice(1)).get("invitation");
if (linked) {
  sessionStorage.setItem(kept, linked);
  history.replaceState(null, "", location.pathname + location.search);
}
if (invitation) invitation.value = sessionStorage.getItem(kept) ?? "";

// Of several fighters, only the reader knows which is meant.
const held = tokens.fighters();
if (held.length === 1) token.value = tokens.of(held[0]);

async function showEntries() {
  const page = await new Promise((resolve, reject) => {
    // Unlike `fetch`, this parses the page without taking markup from a script.
    const request = Object.assign(new XMLHttpRequest(), { responseType: "document" });
    request.onload = () => resolve(request.response);
    request.onerror = () => reject(new Problem({ code: "unreachable" }));
    request.open("GET", location.href);
    request.send();
  });
  const entries = page?.getElementById("entries");
  const shown = document.getElementById("entries");
  if (entries && !entries.isEqualNode(shown)) shown.replaceWith(entries);
  return page;
}

// Reloading would empty the form, so that waits until entries have closed.
setInterval(async () => {
  if (document.hidden) return;
  const page = await showEntries().catch(() => null);
  if (page?.querySelector(".terms") && !page.getElementById("entering")) location.reload();
}, LOOK_EVERY_MS);

onSubmit(form, async (fields, action) => {
  const me = await signIn(fields.token);
  const path = `/tournaments/${tournament}/entry`;
  const own = { token: tokens.of(me.id) };
  let done;
  if (action === "withdraw") {
    await api("DELETE", path, own);
    done = wording.say("entering.withdrawn", { name: me.name });
  } else {
    const { version } = await api("PUT", path, { ...own, body: { invitation: fields.invitation } });
    done = wording.say("entering.entered", { name: me.name, version });
  }
  await showEntries();
  tell(form, done);
});
