// One of the fighter's matches, played again with the editor's code, shown from where the two part.

import { asOwner, fighter } from "./editor-form.js";
import { findings, tallies } from "./diagnosis.js";
import { html } from "./dom.js";
import { keepFilled, onExperiment } from "./experiments.js";
import { costs, verdict } from "./review.js";
import { api, lexicon, link, wording } from "./session.js";
import { mountStage } from "./viewer.js";
import { Wording } from "./wording.js";

const form = document.getElementById("rematch");
const opponents = new Map();

let player;

const result = (winner, you) => wording.say(`rematch.${winner ? (winner === you ? "won" : "lost") : "drawn"}`);

function outcome(who, { winner, reason, frames }, you) {
  const how = wording.say("matches.outcome", { reason: wording.name("reason", reason), frames });
  return html("div", {}, html("dt", {}, who), html("dd", {}, html("b", {}, result(winner, you)), " ", how));
}

/** A fighter may name a skill or a direction that does not exist. */
function action({ kind, id }) {
  const nouns = lexicon.nouns[{ cast: "skill", forfeit: "reason" }[kind]] ?? {};
  const direction = kind === "move" && lexicon.words[`direction.${id}`];
  return wording.say(`action.${kind}`, { id: Object.hasOwn(nouns, id) ? nouns[id].name : direction || id });
}

function whereTheyPart({ parting, you }) {
  if (!parting) return wording.say("rematch.alike");
  const { frame, side, original, rematch } = parting;
  const actions = { frame, now: action(rematch), then: action(original) };
  return wording.say(side === you ? "rematch.parting" : "rematch.opponents_parting", actions);
}

function show(rematch) {
  const { match, you, sect, parting, replay, diagnostics, review } = rematch;
  const draft = wording.say("workshop.draft");
  const address = link(`/matches/${match}`) + (parting ? `#frame=${parting.frame}` : "");
  const original = html("a", { href: address, target: "_blank" }, wording.say("rematch.original"));
  const outcomes = [outcome(draft, rematch.rematch, you), outcome(original, rematch.original, you)];
  const whose = { title: wording.say("diagnosis.title"), sect, side: you };
  const stage = html("div");
  document.getElementById("rematch-result").replaceChildren(
    html("div", { role: "status" }, html("dl", { class: "outcomes" }, outcomes), html("p", {}, whereTheyPart(rematch))),
    stage,
    tallies(diagnostics[you], whose, wording, findings(diagnostics[you], wording)),
  );
  const opponent = opponents.get(match);
  // The last rematch would play on unseen.
  player?.finish();
  const played = { replay, fighters: { a: opponent, b: opponent, [you]: { name: draft } } };
  player = mountStage(stage, played, lexicon);
  const seek = (frame) => {
    player.seek(frame);
    stage.scrollIntoView({ block: "nearest" });
  };
  stage.after(verdict(review, player, new Wording(lexicon, played), seek), costs(review[you], wording, seek, "h3"));
  if (parting) player.seek(parting.frame);
}

function option(match) {
  const you = match.a.id === fighter ? "a" : "b";
  const opponent = wording.announce(match[you === "a" ? "b" : "a"]);
  opponents.set(match.id, opponent);
  const version = wording.say("fighter.short_version", match[you]);
  const parts = [result(match.winner, you), version, opponent.name, wording.name("map", match.map)];
  return html("option", { value: match.id }, parts.join(" · "));
}

/** The latest losses, and then the other latest matches. */
async function matchOptions() {
  const latest = (filter) => api("GET", `/matches?fighter=${fighter}&limit=20${filter}`);
  const pages = await Promise.all([latest("&result=loss"), latest("")]);
  const byId = new Map(pages.flatMap(({ matches }) => matches).map((match) => [match.id, match]));
  return [...byId.values()].filter(({ status }) => status === "played").map(option);
}

keepFilled(form.elements.match, matchOptions, { keepsUsed: true });

onExperiment(form, async ({ code, match }) => {
  const rematch = await asOwner("POST", "/trials/rematch", { code, match, replay: true });
  show(rematch);
  return rematch.diagnostics[rematch.you];
});
