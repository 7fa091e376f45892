// Enters a fighter's latest version or a file in a tournament, or withdraws it. Follows the entries.

import { Problem, api, onSubmit, signIn, tell, tokens, wording } from "./session.js";

const LOOK_EVERY_MS = 10_000;

const form = document.getElementById("entering");
const { tournament } = form.dataset;
const { token, invitation, file } = form.elements;
const enterButton = form.querySelector("[value=enter]");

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

function labelButton() {
  enterButton.textContent = wording.say(file.files.length ? "entering.enter_file" : "entering.enter");
}
file.addEventListener("change", labelButton);
labelButton();

/** As the command line reads it, so that both send the same code for one file. */
async function readCode(chosen) {
  // A BOM, or a CR on every line, does not count towards the server's limit.
  if (chosen.size > 2 * file.dataset.mostBytes) throw new Problem({ code: "code_too_large" });
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await chosen.arrayBuffer());
    return text.replace(/\r\n?/g, "\n");
  } catch {
    throw new Problem({ code: "unreadable_file" });
  }
}

/** An entry that is sure to be refused must not change the fighter's code on the ladder. */
async function submitFile(me, fields, own) {
  const code = await readCode(fields.file);
  const { status, invited, entries } = await api("GET", `/tournaments/${tournament}`);
  if (status !== "open") throw new Problem({ code: "entries_closed" });
  const isEntered = entries.some(({ id }) => id === me.id);
  if (invited && !isEntered && !fields.invitation.trim()) throw new Problem({ code: "no_invitation" });
  return (await api("PUT", `/fighters/${me.id}/code`, { ...own, body: { code } })).version;
}

onSubmit(form, async (fields, action) => {
  const me = await signIn(fields.token);
  const path = `/tournaments/${tournament}/entry`;
  const own = { token: tokens.of(me.id) };
  let done;
  if (action === "withdraw") {
    await api("DELETE", path, own);
    done = wording.say("entering.withdrawn", { name: me.name });
  } else {
    const submitted = file.files.length ? await submitFile(me, fields, own) : null;
    const body = { version: submitted, invitation: fields.invitation };
    const { version } = await api("PUT", path, { ...own, body }).catch((problem) => {
      // With no answer, it may have been entered all the same.
      if (submitted && problem.status < 500) {
        problem.advice = wording.say("entering.only_submitted", { version: submitted });
      }
      throw problem;
    });
    file.value = "";
    labelButton();
    done = wording.say("entering.entered", { name: me.name, version });
  }
  await showEntries();
  tell(form, done);
});
