// Why a match was lost, and what many lost matches have in common. The server wrote the sentences.

import { html } from "./dom.js";

const FINDINGS_SHOWN = 5;

/** The verdict, and a button for each deciding moment. They are numbered as on the chart. */
export function verdict({ loser, verdict, moments }, player, wording, seek) {
  const row = ({ side, frame, last_frame: last, text }, index) => {
    const when = wording.say(frame < last ? "review.frames" : "diagnosis.frame", { frame, last });
    const whose = loser ? "" : ` · ${wording.fighter(side)}`;
    const button = html(
      "button",
      { class: `side-${side}`, onclick: () => seek(frame) },
      html("span", { class: "moment-number" }, index + 1),
      html("span", {}, html("b", {}, when + whose), " ", text),
    );
    player.follow((now) => (button.ariaCurrent = frame <= now && now <= last));
    return html("li", {}, button);
  };
  const title = loser
    ? wording.say("review.title", { name: wording.fighter(loser) })
    : wording.say("stage.draw");
  return html(
    "section",
    { class: "review" },
    html("header", {}, html("h2", {}, title)),
    html("div", {}, html("p", {}, verdict.text), html("ol", {}, moments.map(row))),
  );
}

/** What one side's choices cost it, most costly first. */
export function costs({ findings, text }, wording, seek, heading = "h4") {
  const row = ({ frame, text }) => {
    const label = wording.say("diagnosis.frame", { frame });
    const button = html("button", { class: "frame", onclick: () => seek(frame) }, label);
    return html("li", {}, text, " ", button);
  };
  return html(
    "div",
    { class: "costs" },
    html(heading, {}, wording.say("review.costs")),
    html("ol", {}, findings.slice(0, FINDINGS_SHOWN).map(row)),
    html("p", { class: "clean" }, text),
  );
}

/** Each replay opens in a new tab, so that the editor stays. `link` gives a path its language. */
export function patterns(found, wording, link) {
  const row = ({ text, example: { frame, replay } }) => {
    const [path, fragment] = replay.split("#");
    const attributes = { href: `${link(path)}#${fragment}`, target: "_blank" };
    return html("li", {}, text, " ", html("a", attributes, wording.say("review.watch", { frame })));
  };
  return html(
    "section",
    { class: "costs patterns" },
    html("h3", {}, wording.say("review.patterns")),
    html("p", { class: "clean" }, found.text),
    html("ol", {}, found.patterns.map(row)),
  );
}
