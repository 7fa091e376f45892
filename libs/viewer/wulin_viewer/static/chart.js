// HP and qi over the whole match, with a tick for each refusal and a band for each deciding
// moment. A click goes to that frame.

import { clamp } from "./brush.js";
import { html, svg } from "./dom.js";
import { SIDES } from "./timeline.js";

const WIDTH = 1000;
const HEIGHT = 100;
// As wide as a moment's number on the narrowest chart.
const MARK_WIDTH = 85;

function plot(field, player, wording, moments = []) {
  const { timeline } = player;
  const { replay, lastFrame } = timeline;
  const most = Math.max(...SIDES.map((side) => replay[side][`max_${field}`]));
  const x = (frame) => ((frame / (lastFrame || 1)) * WIDTH).toFixed(1);
  const curves = SIDES.flatMap((side) => {
    const y = (frame) => (HEIGHT * (1 - timeline.state(frame + 1)[side][field] / most)).toFixed(1);
    const points = Array.from({ length: lastFrame + 1 }, (_, n) => `${x(n)},${y(n)}`).join(" ");
    const under = `0,${HEIGHT} ${points} ${WIDTH},${HEIGHT}`;
    return [
      svg("polygon", { class: `side-${side}`, points: under }),
      svg("polyline", { class: `side-${side}`, points }),
    ];
  });
  const ticks = SIDES.map((side) => {
    const refused = replay.happenings.filter(
      (each) => each.side === side && ["blocked", "refused"].includes(each.kind),
    );
    const d = refused.map(({ frame }) => `M${x(frame)} ${side === "a" ? 86 : 93}v7`).join("");
    return svg("path", { class: `side-${side}`, d });
  });
  // The curve shows each frame's end, so a blow begins to fall one frame earlier.
  const spans = moments.map(({ frame, last_frame }) => [x(Math.max(0, frame - 1)), x(last_frame)]);
  const bands = spans.map(([from, to], index) =>
    svg("rect", { class: `side-${moments[index].side}`, x: from, width: to - from, height: HEIGHT }),
  );
  let place = -MARK_WIDTH / 2;
  const marks = moments.map(({ side, frame, text }, index) => {
    const attributes = {
      class: `moment-number side-${side}`,
      title: text,
      "aria-label": wording.say("review.moment", { number: index + 1, frame }),
      onclick: () => player.seek(frame),
    };
    const mark = html("button", attributes, index + 1);
    const [from, to] = spans[index].map(Number);
    const latest = WIDTH - MARK_WIDTH * (moments.length - index - 0.5);
    place = clamp((from + to) / 2, place + MARK_WIDTH, latest);
    mark.style.left = `${(100 * place) / WIDTH}%`;
    return mark;
  });
  const cursor = svg("line", { y2: HEIGHT });
  player.follow((frame) => cursor.setAttribute("transform", `translate(${x(frame)})`));
  const label = wording.say(`stage.${field}`);
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": label,
      onclick({ clientX }) {
        const { left, width } = picture.getBoundingClientRect();
        player.seek(Math.round(((clientX - left) / width) * lastFrame));
      },
    },
    bands,
    curves,
    field === "hp" && ticks,
    cursor,
  );
  const axis = [html("span", {}, most), html("b", {}, label), html("span", {}, 0)];
  return [
    marks.length > 0 && html("div", { class: "moment-marks" }, marks),
    html("div", { class: `plot ${field}` }, html("span", { class: "axis" }, axis), picture),
  ];
}

export function chart(player, wording, moments) {
  return html(
    "section",
    { class: "chart" },
    html("header", {}, html("h2", {}, wording.say("chart.title")), wording.say("chart.hint")),
    plot("hp", player, wording, moments),
    plot("qi", player, wording),
  );
}
