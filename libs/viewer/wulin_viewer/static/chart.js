// HP and qi over the whole match, with a tick for each refusal. A click goes to that frame.

import { html, svg } from "./dom.js";
import { SIDES } from "./timeline.js";

const WIDTH = 1000;
const HEIGHT = 100;

function plot(field, player, wording) {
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
    curves,
    field === "hp" && ticks,
    cursor,
  );
  const axis = [html("span", {}, most), html("b", {}, label), html("span", {}, 0)];
  return html("div", { class: `plot ${field}` }, html("span", { class: "axis" }, axis), picture);
}

export function chart(player, wording) {
  return html(
    "section",
    { class: "chart" },
    html("header", {}, html("h2", {}, wording.say("chart.title")), wording.say("chart.hint")),
    plot("hp", player, wording),
    plot("qi", player, wording),
  );
}
