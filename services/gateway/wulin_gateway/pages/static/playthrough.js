// Steps through a playthrough in place. Each command has its own address, which the server renders.

import { onRefresh, refresh } from "./following.js";

const PLAYING_PAUSE_MS = 700;

const byId = (id) => document.getElementById(id);
const shown = () => Number(byId("stepper").dataset.number);
const last = () => Number(byId("stepper").dataset.last);

let loading = null;
let wanted = 0;
let playing = null;

/** With no number, it follows the latest command. A drag skips what it has already passed. */
function show(number) {
  const address = new URL(location.href);
  if (number) address.searchParams.set("command", Math.min(Math.max(number, 1), last()));
  else address.searchParams.delete("command");
  wanted = address.href;
  loading ??= (async () => {
    for (let loaded; loaded !== wanted; ) {
      history.replaceState(null, "", (loaded = wanted));
      await refresh();
    }
    loading = null;
  })();
  return loading;
}

function setPlaying(on) {
  playing = on ? Symbol() : null;
  byId("play")?.setAttribute("aria-pressed", on);
}

async function play() {
  setPlaying(true);
  const mine = playing;
  if (shown() >= last()) await show(1);
  for (;;) {
    await new Promise((resume) => setTimeout(resume, PLAYING_PAUSE_MS));
    if (playing !== mine) return;
    if (shown() >= last()) return go(null);
    await show(shown() + 1);
  }
}

function go(number) {
  setPlaying(false);
  return show(number);
}

document.addEventListener("click", async (event) => {
  if (event.target.id === "play") return playing ? setPlaying(false) : play();
  const anchor = event.target.closest("a[data-command]");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await go(Number(anchor.dataset.command));
  byId("stepper").scrollIntoView({ block: "nearest" });
});

document.addEventListener("input", ({ target }) => target.id === "slider" && go(target.valueAsNumber));

document.addEventListener("submit", (event) => {
  event.preventDefault();
  go(byId("command").valueAsNumber);
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (step && !modified && byId("stepper") && !event.target.matches("input")) {
    go(Math.max(shown() + step, 1));
  }
});

// A field that has been touched no longer follows its `value` attribute.
onRefresh(() => {
  for (const field of document.querySelectorAll("#slider, #command")) {
    if (field !== document.activeElement) field.value = shown();
  }
});
