// The clock of a replay, and the buttons and keys that move it.

import { clamp } from "./brush.js";
import { html, svg } from "./dom.js";

const FRAMES_PER_S = 7;
const SPEEDS = [0.25, 0.5, 1, 2, 4];
const ICONS = {
  play: "M7 4l13 8-13 8z",
  pause: "M6 4h4v16H6zM14 4h4v16h-4z",
  back: "M6 5h2v14H6zM19 5v14L9 12z",
  forward: "M16 5h2v14h-2zM5 5v14l10-7z",
};

/** Sends "tick" whenever its clock moves, and "rest" when it stops at a frame. */
export class Player extends EventTarget {
  clock = 0;
  speed = 1;
  playing = false;
  #request = 0;

  constructor(timeline) {
    super();
    this.timeline = timeline;
  }

  get frame() {
    return this.timeline.frameAt(this.clock);
  }

  play() {
    cancelAnimationFrame(this.#request);
    if (this.clock >= this.timeline.end) this.clock = 0;
    this.playing = true;
    let before;
    const advance = (now) => {
      // A tab that was hidden goes on from where it was.
      const elapsed_s = Math.min(now - (before ?? now), 250) / 1000;
      before = now;
      this.clock += elapsed_s * FRAMES_PER_S * this.speed;
      if (this.clock >= this.timeline.end) return this.finish();
      this.#request = requestAnimationFrame(advance);
      this.dispatchEvent(new Event("tick"));
    };
    this.#request = requestAnimationFrame(advance);
  }

  toggle() {
    if (this.playing) this.seek(this.frame);
    else this.play();
  }

  seek(frame) {
    this.#stopAt(clamp(frame, 0, this.timeline.lastFrame) + 1);
    this.dispatchEvent(new Event("rest"));
  }

  finish() {
    this.#stopAt(this.timeline.end);
    this.dispatchEvent(new Event("finish"));
  }

  changeSpeed(steps) {
    this.speed = SPEEDS[clamp(SPEEDS.indexOf(this.speed) + steps, 0, SPEEDS.length - 1)];
    this.dispatchEvent(new Event("tick"));
  }

  /** Calls `show` with each new frame. */
  follow(show) {
    let shown;
    this.addEventListener("tick", () => {
      if (shown !== this.frame) show((shown = this.frame));
    });
  }

  #stopAt(clock) {
    cancelAnimationFrame(this.#request);
    this.playing = false;
    this.clock = clock;
    this.dispatchEvent(new Event("tick"));
  }
}

function iconButton(icon, label, onclick) {
  const picture = svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: ICONS[icon] }));
  const attributes = { class: `icon ${icon}`, "aria-label": label, title: label, onclick };
  return html("button", attributes, picture);
}

export function controls(player, wording, extras) {
  const { lastFrame } = player.timeline;
  const play = iconButton("play", wording.say("controls.play"), () => player.toggle());
  const scrubber = html("input", {
    type: "range",
    max: lastFrame,
    "aria-label": wording.say("controls.frame"),
    oninput: () => player.seek(scrubber.valueAsNumber),
  });
  const speed = html(
    "select",
    { "aria-label": wording.say("controls.speed"), onchange: () => (player.speed = +speed.value) },
    SPEEDS.map((value) => html("option", { value }, `${value}×`)),
  );
  const counter = html("span", { class: "counter" });
  player.follow((frame) => {
    scrubber.value = frame;
    scrubber.style.setProperty("--played", `${(100 * frame) / (lastFrame || 1)}%`);
    counter.textContent = `${frame} / ${lastFrame}`;
  });
  let shown;
  player.addEventListener("tick", () => {
    if (shown === `${player.playing} ${player.speed}`) return;
    shown = `${player.playing} ${player.speed}`;
    const action = player.playing ? "pause" : "play";
    play.querySelector("path").setAttribute("d", ICONS[action]);
    play.title = play.ariaLabel = wording.say(`controls.${action}`);
    speed.value = player.speed;
  });
  const steps = Object.entries({ back: -1, forward: 1 }).map(([way, frames]) =>
    iconButton(way, wording.say(`controls.${way}`), () => player.seek(player.frame + frames)),
  );
  return html("div", { class: "controls" }, play, steps, scrubber, counter, speed, extras);
}

/** Keys that the focused element has a use for are left to it. */
export function listenForKeys(target, player, others) {
  target.addEventListener("keydown", (event) => {
    const { key, target: focused } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (focused.matches("select, textarea, input:not([type=range])")) return;
    if (key === " " && focused.matches("button, summary")) return;
    const stride = event.shiftKey ? 10 : 1;
    const action = {
      " ": () => player.toggle(),
      k: () => player.toggle(),
      ArrowLeft: () => player.seek(player.frame - stride),
      ArrowRight: () => player.seek(player.frame + stride),
      Home: () => player.seek(0),
      End: () => player.finish(),
      "-": () => player.changeSpeed(-1),
      "+": () => player.changeSpeed(1),
      "=": () => player.changeSpeed(1),
      ...others,
    }[key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
