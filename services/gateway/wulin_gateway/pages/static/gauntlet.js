// A gauntlet of the editor's code: the verdict, a table of scores, and where it got worse.

import { asOwner, editorForm, fighter, sect } from "./editor-form.js";
import { findings, tallies } from "./diagnosis.js";
import { html } from "./dom.js";
import { keepFilled, onExperiment } from "./experiments.js";
import { patterns } from "./review.js";
import { api, link, wording } from "./session.js";

const MOST_SURE = 8;
const MOST_UNSURE = 3;

const form = document.getElementById("gauntlet");
const format = (options) => new Intl.NumberFormat(document.documentElement.lang, options).format;
const count = format({});
const percent = (score) => format({ style: "percent" })(score / 100);
const signed = format({ signDisplay: "exceptZero", maximumFractionDigits: 0 });
const points = format({ signDisplay: "exceptZero", minimumFractionDigits: 1, maximumFractionDigits: 1 });

const mapName = (key) => wording.name("map", key);
const opponentName = (id) =>
  [...editorForm.elements.opponent.options].find(({ value }) => value === id)?.text ?? id;

function headline({ draft, comparison }) {
  if (!comparison) {
    const { wins, losses, draws, low, high } = draft;
    const figures = { wins, losses, draws, low: percent(low), high: percent(high) };
    return [html("b", {}, percent(draft.score)), wording.say("workshop.result", figures)];
  }
  const { verdict, margin, difference, low, high } = comparison;
  const figures = { difference: points(difference), low: points(low), high: points(high) };
  return [
    html("b", { class: `verdict ${verdict}` }, wording.say(`verdict.${verdict}`, { margin })),
    wording.say("gauntlet.difference", figures),
  ];
}

function extent({ draft, comparison, stopped }) {
  const figures = { matches: count(draft.matches), distinct: count((comparison ?? draft).distinct) };
  const wasCutShort = stopped === "time" || comparison?.verdict === "undecided";
  const sentences = [
    wording.say(comparison ? "gauntlet.pairs" : "gauntlet.matches", figures),
    wasCutShort && wording.say(`stopped.${stopped}`),
  ];
  return html("p", { class: "muted" }, sentences.filter(Boolean).join(" "));
}

function cell({ draft, baseline }) {
  const change = baseline && draft.score - baseline.score;
  const title = `${draft.wins}–${draft.losses}–${draft.draws}`;
  const trend = { 1: "better", "-1": "worse" }[Math.sign(change)] ?? "muted";
  const changed = baseline && html("small", { class: trend }, signed(change));
  return html("td", { class: "figure", title }, percent(draft.score), changed && [" ", changed]);
}

function table({ opponents, maps, table: rows, draft, baseline }) {
  const withSum = (keys) => (keys.length > 1 ? [...keys, null] : keys);
  const all = wording.say("result.all");
  const find = (opponent, map) =>
    rows.find((row) => row.opponent === opponent && row.map === map) ?? { draft, baseline };
  const heading = (map) => html("th", { scope: "col", class: "figure" }, map ? mapName(map) : all);
  const row = (opponent) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, html("bdi", {}, opponent ? opponentName(opponent) : all)),
      withSum(maps).map((map) => cell(find(opponent, map))),
    );
  const corner = html("th", { scope: "col" }, wording.say("workshop.opponent"));
  const head = html("thead", {}, html("tr", {}, corner, withSum(maps).map(heading)));
  const region = { class: "scores", role: "region", tabindex: 0, "aria-label": wording.say("gauntlet.scores") };
  return html("div", region, html("table", {}, head, html("tbody", {}, withSum(opponents).map(row))));
}

function regressions({ worse }) {
  const proved = worse.filter(({ sure }) => sure).slice(0, MOST_SURE);
  const item = ({ opponent, map, difference, pairs, sure }) => {
    const where = [opponent && opponentName(opponent), map && mapName(map)].filter(Boolean);
    const figures = { difference: points(difference), pairs: count(pairs) };
    const finding = wording.say(sure ? "gauntlet.worse" : "gauntlet.behind", figures);
    return html("li", {}, html("b", {}, html("bdi", {}, where.join(" · "))), " ", finding);
  };
  const shown = proved.length ? proved : worse.slice(0, MOST_UNSURE);
  return shown.length > 0 && html("ul", {}, shown.map(item));
}

function show(gauntlet) {
  const { draft, comparison, diagnostics, review } = gauntlet;
  const whose = { title: wording.say("workshop.summed", draft), sect, side: "a" };
  const parts = [
    html("p", { class: "win-rate", role: "status" }, headline(gauntlet)),
    extent(gauntlet),
    table(gauntlet),
    comparison && regressions(comparison),
    review?.losses && patterns(review, wording, link),
    tallies(diagnostics, whose, wording, findings(diagnostics, wording)),
  ];
  document.getElementById("gauntlet-result").replaceChildren(...parts.filter(Boolean));
}

keepFilled(form.elements.baseline, async () => {
  const { versions } = await api("GET", `/fighters/${fighter}`);
  const option = ({ version }) => html("option", { value: version }, wording.say("workshop.saved", { version }));
  return [...versions.map(option), html("option", { value: "" }, wording.say("gauntlet.no_baseline"))];
});

onExperiment(form, async ({ code, vs, map, baseline }) => {
  const order = { code, map, vs: vs || editorForm.elements.opponent.value, baseline_version: Number(baseline) || null };
  const gauntlet = await asOwner("POST", "/trials/gauntlet", order);
  show(gauntlet);
  return gauntlet.diagnostics;
});
