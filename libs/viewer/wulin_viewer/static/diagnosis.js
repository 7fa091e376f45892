// One side's diagnosis, of a match or of many added up.

import { html } from "./dom.js";
import { paintSkill } from "./portraits.js";

const REFUSALS = ["moves_blocked", "casts_refused", "queue_overflows"];

function figures(diagnosis, wording) {
  const taken = Object.values(diagnosis.damage_taken).reduce((sum, each) => sum + each, 0);
  const shown = { ...diagnosis, damage_taken: taken };
  const keys = ["damage_dealt", "damage_taken", "qi_starved_frames", "idle_frames"];
  const figure = (key) =>
    html("div", {}, html("dt", {}, wording.say(`diagnosis.${key}`)), html("dd", {}, shown[key]));
  return html("dl", { class: "figures" }, keys.map(figure));
}

function skillTable({ skills }, sect, side, wording) {
  const columns = ["casts", "hits", "damage"];
  const heading = (key) => html("th", { scope: "col" }, wording.say(`diagnosis.${key}`));
  const rows = Object.entries(skills).map(([skill, report]) => {
    const misses = Object.entries(report.misses_by_reason).map(
      ([reason, count]) => `${wording.name("reason", reason)} ×${count}`,
    );
    const small = html("small", {}, html("kbd", {}, skill), misses.join(" · "));
    const name = html("span", {}, wording.name("skill", skill), small);
    const picture = paintSkill(html("canvas", { "aria-hidden": "true" }), sect, skill, side, 88);
    return html(
      "tr",
      { title: wording.text("skill", skill) },
      html("th", { scope: "row" }, html("div", {}, picture, name)),
      columns.map((key) => html("td", {}, report[key])),
    );
  });
  const head = html("thead", {}, html("tr", {}, ["skill", ...columns].map(heading)));
  return html("table", { class: "skill-table" }, head, html("tbody", {}, rows));
}

/** Faults and refusals. With `seek`, each frame that they name is a button that goes there. */
export function findings(diagnosis, wording, seek) {
  const frameLink = (frame) => {
    const label = wording.say("diagnosis.frame", { frame });
    if (!seek) return html("span", { class: "frame", title: label }, frame);
    const attributes = { class: "frame", "aria-label": label, onclick: () => seek(frame) };
    return html("button", attributes, frame);
  };
  const finding = (title, count, rule, frames) => {
    const first = html("div", {}, wording.say("diagnosis.first_frames"), frames.map(frameLink));
    return html("li", {}, html("b", {}, `${title} ×${count}`), first, html("small", {}, rule));
  };
  const refusals = REFUSALS.flatMap((group) => {
    const { by_reason: counts, first_frames: frames, ids } = diagnosis[group];
    return Object.entries(counts).map(([reason, count]) => {
      const title = wording.say(`diagnosis.${group}`, { reason: wording.name("reason", reason) });
      // What the rules do not know is quoted as the code wrote it.
      const told = (id) => (reason.startsWith("unknown_") ? `“${id}”` : wording.name("skill", id));
      const rule = [wording.text("reason", reason), ids[reason]?.map(told).join(" · ")].filter(Boolean);
      return finding(title, count, rule.join(" — "), frames[reason] ?? []);
    });
  });
  const faults = diagnosis.faults.map(({ kind, frame, line, count, message }) => {
    const reason = wording.name("reason", kind);
    const title = line ? wording.say("diagnosis.on_line", { reason, line }) : reason;
    // Its owner gets the error as the sandbox wrote it, and others get the rule.
    const isRule = message === wording.text("reason", kind);
    return finding(title, count, isRule ? message : html("span", { class: "detail", lang: "en" }, message), [frame]);
  });
  const all = [...faults, ...refusals];
  if (!all.length) return html("p", { class: "clean" }, wording.say("diagnosis.clean"));
  return html("ul", { class: "findings" }, all);
}

function consoleOutput({ console: lines, console_cut: cut }, wording) {
  const text = lines.map(({ frame, text }) => `${String(frame).padStart(3)}  ${text}`);
  if (cut) text.push(wording.say("diagnosis.console_cut"));
  const output = html("pre", { class: "console", tabindex: 0 }, text.join("\n"));
  return lines.length ? [html("h4", {}, wording.say("diagnosis.console")), output] : [];
}

/** The figures, the console and the skills. `more` goes after the figures. */
export function tallies(diagnosis, { title, sect, side }, wording, more) {
  return html(
    "article",
    { class: `tallies side-${side}` },
    html("h3", {}, title),
    figures(diagnosis, wording),
    more,
    consoleOutput(diagnosis, wording),
    skillTable(diagnosis, sect, side, wording),
  );
}
