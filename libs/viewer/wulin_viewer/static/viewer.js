// Puts the replay viewer together. `match` is a `ViewerData`, and `language` a `Lexicon`: showing.py.

import { bars } from "./bars.js";
import { chart } from "./chart.js";
import { findings, tallies } from "./diagnosis.js";
import { copy, html } from "./dom.js";
import { battleLog } from "./log.js";
import { Player, controls, listenForKeys } from "./player.js";
import { costs, verdict } from "./review.js";
import { Stage } from "./stage.js";
import { SIDES, Timeline } from "./timeline.js";
import { Wording } from "./wording.js";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

function playback(match, language) {
  const wording = new Wording(language, match);
  const player = new Player(new Timeline(match.replay));
  const names = { a: wording.fighter("a"), b: wording.fighter("b") };
  const canvas = html("canvas", {
    class: "stage",
    role: "img",
    "aria-label": wording.say("stage.title", names),
    onclick: () => player.toggle(),
  });
  const stage = new Stage(canvas, player.timeline, wording);
  const redraw = () => stage.draw(player.clock);
  player.addEventListener("tick", redraw);
  new ResizeObserver(redraw).observe(canvas);
  const screen = (...extras) => {
    const parts = [bars(player, wording), canvas, controls(player, wording, extras)];
    return html("div", { class: "screen" }, parts);
  };
  return { wording, player, stage, screen };
}

function start(player) {
  if (stillness.matches) player.seek(0);
  else player.play();
}

/** The stage and its controls alone. Gives the player. */
export function mountStage(root, match, language) {
  const { player, screen } = playback(match, language);
  root.replaceChildren(screen());
  listenForKeys(root, player, {});
  start(player);
  return player;
}

function zoomButton(stage, player, wording) {
  const onclick = () => {
    stage.close = !stage.close;
    button.ariaPressed = stage.close;
    stage.draw(player.clock);
  };
  const button = html("button", { onclick }, wording.say("controls.close_up"));
  new ResizeObserver(() => (button.ariaPressed = stage.close)).observe(stage.canvas);
  return button;
}

function linkButton(player, wording) {
  const label = wording.say("controls.link");
  const onclick = async () => {
    player.seek(player.frame);
    const link = new URL(`#frame=${player.frame}`, location.href).href;
    if (await copy(link, label)) button.textContent = wording.say("controls.copied");
  };
  const button = html("button", { onclick, "aria-live": "polite" }, label);
  player.follow(() => (button.textContent = label));
  return button;
}

/** Keeps `#frame=N` and the player in step, both ways. */
function followAddress(player, opening) {
  const goToAddress = () => {
    const frame = /^#frame=(\d+)$/.exec(location.hash)?.[1];
    if (frame) player.seek(Number(frame));
    return frame;
  };
  // Browsers refuse a page that rewrites its address at the rate of a scrub.
  let pending;
  player.addEventListener("rest", () => {
    const address = `#frame=${player.frame}`;
    clearTimeout(pending);
    pending = setTimeout(() => history.replaceState(null, "", address), 150);
  });
  addEventListener("hashchange", goToAddress);
  if (goToAddress()) return;
  if (Number.isInteger(opening)) player.seek(opening);
  else start(player);
}

/** One side's figures, with what its choices cost it and what it was refused. */
function account(side, { replay, diagnoses, review }, wording, seek) {
  const title = wording.fighter(side);
  const paid = review && costs(review[side], wording, seek);
  if (!diagnoses) {
    return html("article", { class: `tallies side-${side}` }, html("h3", {}, title), paid);
  }
  const more = [findings(diagnoses[side], wording, seek), paid];
  return tallies(diagnoses[side], { title, sect: replay[side].key, side }, wording, more);
}

/** The whole viewer, for a page that is about this one match. */
export function mountViewer(root, match, language) {
  const { wording, player, stage, screen } = playback(match, language);
  const log = battleLog(player, wording);
  const zoom = zoomButton(stage, player, wording);
  const seek = (frame) => {
    player.seek(frame);
    stage.canvas.scrollIntoView({ block: "nearest" });
  };
  const { review, diagnoses } = match;
  const moments = review?.moments ?? [];
  const why = review
    ? verdict(review, player, wording, seek)
    : !diagnoses && html("p", { class: "clean" }, wording.say("diagnosis.missing"));
  const accounts = (review || diagnoses) && SIDES.map((side) => account(side, match, wording, seek));
  root.classList.add("viewer");
  root.replaceChildren(
    screen(zoom, linkButton(player, wording)),
    html("aside", {}, why, chart(player, wording, moments), log.element),
    html("p", { class: "keys" }, wording.say("controls.keys")),
    html("section", { class: "both-tallies" }, accounts),
  );
  const keys = { "[": log.previous, "]": log.next, z: () => zoom.click() };
  moments.forEach(({ frame }, index) => (keys[index + 1] = () => seek(frame)));
  listenForKeys(document, player, keys);
  followAddress(player, match.frame);
}
