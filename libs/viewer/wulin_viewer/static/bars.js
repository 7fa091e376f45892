// Each fighter's name, HP, qi and statuses, above the stage.

import { html } from "./dom.js";
import { SIDES } from "./timeline.js";

function bar(kind, label, most) {
  const number = html("span", { class: "number" });
  const meter = html(
    "div",
    { class: `bar ${kind}`, role: "meter", "aria-label": label, "aria-valuemax": most },
    html("span", { class: "label" }, label),
    html("span", { class: "track" }, html("i", { class: "lost" }), html("i", { class: "left" })),
    number,
  );
  const show = (value) => {
    meter.style.setProperty("--share", value / most);
    meter.ariaValueNow = number.textContent = value;
  };
  return { meter, show };
}

function fighterBars(side, player, wording) {
  const { replay } = player.timeline;
  const { name, url, house } = wording.match.fighters[side];
  const hp = bar("hp", wording.say("stage.hp"), replay[side].max_hp);
  const qi = bar("qi", wording.say("stage.qi"), replay[side].max_qi);
  const statuses = html("span", { class: "statuses" });
  const chip = (key) => {
    const title = wording.text("status", key);
    return html("span", { class: "chip", title }, wording.name("status", key));
  };
  player.follow((frame) => {
    const pose = player.timeline.state(frame + 1)[side];
    hp.show(pose.hp);
    qi.show(pose.qi);
    statuses.replaceChildren(...Object.keys(pose.statuses ?? {}).map(chip));
  });
  const title = html("a", { class: "name", ...(url && { href: url }) }, html("bdi", {}, name));
  const sect = html("span", { class: "sect" }, wording.name("sect", replay[side].key));
  const badge = house && html("span", { class: "house" }, wording.say("stage.house"));
  const who = html("div", { class: "who" }, title, " ", badge || sect);
  return html("div", { class: `fighter-bars side-${side}` }, who, hp.meter, qi.meter, statuses);
}

export function bars(player, wording) {
  const versus = html("span", { class: "versus", "aria-hidden": "true" }, "對");
  const [a, b] = SIDES.map((side) => fighterBars(side, player, wording));
  return html("div", { class: "bars" }, a, versus, b);
}
