// The battle log: every happening as a sentence, keeping pace with the replay.

import { html } from "./dom.js";

const REFUSALS = ["blocked", "refused"];

function sentence(happening, wording) {
  const { kind, side, skill, reason, status, unknown_id: typed, damage = 0, frames } = happening;
  const asked = typed === undefined ? skill && wording.name("skill", skill) : `“${typed}”`;
  let key = kind;
  if (kind === "cast" && frames) key = "windup";
  if (kind === "blocked" && asked) key = "blocked_direction";
  if (kind === "refused" && !asked) key = "dropped";
  return wording.say(`log.${key}`, {
    name: wording.fighter(side),
    skill: asked,
    reason: reason && wording.name("reason", reason),
    status: status && wording.name("status", status),
    damage,
    frames,
  });
}

/** A refusal that repeats with nothing else from that side between is one line with a count. */
function linesOf(timeline, wording) {
  const lines = [];
  const latest = {};
  for (const happening of timeline.replay.happenings) {
    const { frame, side, kind, skill, frames, reason } = happening;
    if (kind === "cast" && !frames && timeline.sheet(side, skill).damage) continue;
    const text = sentence(happening, wording);
    const refusal = REFUSALS.includes(kind);
    if (refusal && latest[side]?.text === text && frame - latest[side].last <= 1) {
      latest[side].count += 1;
      latest[side].last = frame;
    } else {
      latest[side] = { frame, last: frame, side, text, reason, refusal, count: 1 };
      lines.push(latest[side]);
    }
  }
  return lines;
}

function row({ frame, side, text, reason, refusal, count }, player, wording) {
  const button = html(
    "button",
    { tabindex: -1, onclick: () => player.seek(frame) },
    html("span", { class: "when" }, frame),
    html("span", {}, text, count > 1 && html("b", {}, ` ×${count}`)),
  );
  if (reason) button.title = wording.text("reason", reason);
  return html("li", { class: `side-${side}${refusal ? " refusal" : ""}` }, button);
}

export function battleLog(player, wording) {
  const lines = linesOf(player.timeline, wording);
  const rows = lines.map((line) => row(line, player, wording));
  const title = wording.say("log.title");
  const list = html("ol", { tabindex: 0, "aria-label": title }, rows);
  const keepPace = () => {
    const { frame } = player;
    lines.forEach((line, index) => {
      rows[index].classList.toggle("now", line.frame <= frame && frame <= line.last);
      rows[index].classList.toggle("ahead", line.frame > frame);
    });
    const newest = rows.findLast((each, index) => lines[index].frame <= frame && each.offsetParent);
    list.scrollTop = newest ? newest.offsetTop - list.clientHeight * 0.6 : 0;
  };
  player.follow(keepPace);
  const filter = html("input", {
    type: "checkbox",
    onchange() {
      list.classList.toggle("only-refusals", filter.checked);
      keepPace();
    },
  });
  const option = html("label", {}, filter, wording.say("log.only_refusals"));
  const element = html(
    "section",
    { class: "log" },
    html("header", {}, html("h2", {}, title), lines.some((line) => line.refusal) && option),
    lines.length ? list : html("p", { class: "empty" }, wording.say("log.empty")),
  );
  const jump = (line) => line && player.seek(line.frame);
  const shown = () => lines.filter((line) => line.refusal || !filter.checked);
  return {
    element,
    previous: () => jump(shown().findLast((line) => line.frame < player.frame)),
    next: () => jump(shown().find((line) => line.frame > player.frame)),
  };
}
