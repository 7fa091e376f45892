// Reads the folded frames at any moment, also between two of them. It works out no rules.
//
// Frame n plays as the clock runs from n to n + 1, so a pause at n + 1 shows all that it did.

import { between, clamp, ease, shifted } from "./brush.js";
import { spot } from "./plane.js";
import { SKILL_LOOKS } from "./skills.js";
import { STANCES, blend } from "./stances.js";

export const SIDES = ["a", "b"];
export const OTHER = { a: "b", b: "a" };
export const LINGER_FRAMES = 5;
export const CURTAIN_FRAMES = 8;

const cellOf = (pose) => [pose.x, pose.y];

export class Timeline {
  constructor(replay) {
    this.replay = replay;
    this.played = replay.frames.length - 1;
    this.lastFrame = Math.max(0, this.played - 1, replay.happenings.at(-1)?.frame ?? 0);
    this.end = this.lastFrame + 1 + CURTAIN_FRAMES;
    this.byFrame = Map.groupBy(replay.happenings, (happening) => happening.frame);
    this.landings = Map.groupBy(this.#landings(), (landing) => landing.frame);
  }

  frameAt(clock) {
    return clamp(Math.ceil(clock) - 1, 0, this.lastFrame);
  }

  state(frame) {
    return this.replay.frames[clamp(frame, 0, this.played)];
  }

  sheet(side, skill) {
    return this.replay[side].skills[skill];
  }

  isBasic(side, skill) {
    return skill === Object.keys(this.replay[side].skills)[0];
  }

  find(frame, side, ...kinds) {
    return this.byFrame.get(frame)?.find((each) => each.side === side && kinds.includes(each.kind));
  }

  /** The entries of `byFrame` or `landings` that still show, oldest first, each with its age. */
  recent(table, clock) {
    const found = [];
    for (let frame = Math.ceil(clock) - LINGER_FRAMES; frame < clock; frame++) {
      for (const entry of table.get(frame) ?? []) found.push({ ...entry, age: clock - frame });
    }
    return found;
  }

  place(side, clock) {
    const frame = Math.ceil(clock) - 1;
    const [from, to] = [frame, frame + 1].map((n) => spot(cellOf(this.state(n)[side])));
    return between(from, to, clock - frame);
  }

  /** All that is needed to draw one fighter. */
  fighter(side, clock) {
    const frame = Math.ceil(clock) - 1;
    const share = clock - frame;
    const pose = this.state(frame + 1)[side];
    const [own, other] = [side, OTHER[side]].map((each) => this.place(each, clock));
    const facing = Math.sign(other[0] - own[0]) || (side === "a" ? 1 : -1);
    // At close quarters each gives a little ground within its cell, so that the two do not merge.
    const closeness = clamp(1 - Math.hypot(other[0] - own[0], other[1] - own[1]) / 170);
    const at = shifted(own, -facing * 26 * closeness, 0);
    const [before, now] = [frame - 1, frame].map((n) => STANCES[this.#stance(side, n)]);
    const airborne = this.find(frame, side, "leap") ? Math.sin(share * Math.PI) : 0;
    return {
      side,
      at,
      lift: airborne * 46,
      facing,
      stance: blend(before, now, ease(share * 1.5)),
      statuses: pose.hp ? Object.keys(pose.statuses ?? {}) : [],
      windup: frame < this.lastFrame && pose.windup && this.#threat(side, at, pose.windup, share),
    };
  }

  #threat(side, from, windup, share) {
    const { aim, windup: frames } = this.sheet(side, windup.skill);
    const charged = clamp((frames - windup.frames_left - 1 + share) / frames);
    return { ...windup, from, aim, charged, target: spot(windup.target) };
  }

  #stance(side, frame) {
    const [before, after] = [frame, frame + 1].map((n) => this.state(n)[side]);
    if (!after.hp) return frame < this.played ? "reel" : "fallen";
    if (frame > this.lastFrame + 1) return this.replay.winner === side ? "salute" : "slump";
    const landed = (n) => this.landings.get(n)?.find((landing) => landing.side === side);
    if (landed(frame)) return SKILL_LOOKS[landed(frame).skill].strike;
    if (after.windup) return SKILL_LOOKS[after.windup.skill].windup;
    if (this.find(frame, side, "thrown") || this.find(frame, OTHER[side], "hit")) return "reel";
    if (after.statuses?.stunned) return "slump";
    if (before.x !== after.x || before.y !== after.y) return frame % 2 ? "stride" : "pass";
    return landed(frame - 1) ? SKILL_LOOKS[landed(frame - 1).skill].strike : "ready";
  }

  /** One entry for each skill that took effect or missed, with where it went from and to. */
  *#landings() {
    for (const happening of this.replay.happenings) {
      const { frame, side, kind, skill, reason } = happening;
      if (kind !== "hit" && kind !== "miss" && kind !== "cast") continue;
      const { damage, aim, radius } = this.sheet(side, skill);
      if (reason === "interrupted" || (kind === "cast" && damage)) continue;
      const landsAt = frame + (kind === "cast" ? (happening.frames ?? 0) : 0);
      const marked = aim === "ground" && this.state(frame)[side].windup?.target;
      const leapt = kind === "cast" && this.find(landsAt, side, "leap")?.target;
      const to = spot(marked || leapt || happening.target);
      yield { frame: landsAt, side, skill, radius, from: spot(happening.origin), to };
    }
  }
}
