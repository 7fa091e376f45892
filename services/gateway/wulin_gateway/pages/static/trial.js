// A trial's outcome: the win rate, the first match, and the summed diagnosis.

import { actions, asOwner, editorForm } from "./editor-form.js";
import { findings, tallies } from "./diagnosis.js";
import { html } from "./dom.js";
import { patterns } from "./review.js";
import { Problem, lexicon, link, tell, wording } from "./session.js";
import { mountStage } from "./viewer.js";

const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" }).format;

let player;

function showTrial(root, trial, opponent) {
  const { wins, draws, matches, win_rate: rate, replay, diagnostics, review } = trial;
  const summary = wording.say("workshop.result", {
    wins: wins.a,
    losses: wins.b,
    draws,
    low: percent(rate.low),
    high: percent(rate.high),
  });
  const title = wording.say("workshop.summed", { matches });
  const whose = { title, sect: replay.a.key, side: "a" };
  const stage = html("div");
  root.replaceChildren(
    html("p", { class: "win-rate", role: "status" }, html("b", {}, percent(rate.a)), summary),
    review?.losses ? patterns(review, wording, link) : "",
    stage,
    tallies(diagnostics.a, whose, wording, findings(diagnostics.a, wording)),
  );
  const fighters = { a: { name: wording.say("workshop.draft") }, b: opponent };
  // The last trial's match would play on unseen.
  player?.finish();
  player = mountStage(stage, { replay, fighters }, lexicon);
}

actions.trial = async ({ code, opponent, map, count }) => {
  tell(editorForm, wording.say("workshop.running"));
  const announced = wording.announce({ id: opponent, name: editorForm.elements.opponent.selectedOptions[0].text });
  const order = { code, opponent, map, matches: Number(count), replay: true };
  const trial = await asOwner("POST", "/trials", order);
  showTrial(document.getElementById("trial"), trial, announced);
  const fault = trial.diagnostics.a.faults.find(({ line }) => line);
  if (fault) throw new Problem({ line: fault.line, detail: fault.message });
  tell(editorForm, "");
};
