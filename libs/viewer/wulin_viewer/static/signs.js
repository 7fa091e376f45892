// What the state of the field looks like: wind-ups, statuses, raised walls, mist and captions.

import {
  GOLD, INK, JADE, PRESSURE, SERIF, TAU, TEAL, VIOLET, WHITE, arc, around, between, clamp, dice,
  dot, fading, haze, inscribe, line, polygon, shifted, stroke, sweep, times, tint, trace,
} from "./brush.js";
import { CHEST, SQUASH, square } from "./plane.js";
import { bell, star } from "./skills.js";

const MIST = "74 68 92";

/** The threatened cells fill from the middle, and are full when the skill lands. */
export function drawThreat(ctx, { from, target, radius, aim, charged }, colour) {
  if (aim === "enemy") {
    line(ctx, [from, target], 2, tint(colour, 0.35), [7, 7]);
    line(ctx, [from, between(from, target, charged)], 3, tint(colour, 0.8));
    for (let quarter = 0; quarter < 4; quarter++) {
      const turn = (quarter * TAU) / 4 + 0.3;
      stroke(ctx, arc(target, 62 - 22 * charged, turn, turn + 1, SQUASH), 6, tint(colour));
    }
    return;
  }
  const corners = square(target, radius);
  polygon(ctx, corners, tint(colour, 0.09));
  polygon(ctx, corners.map((corner) => between(target, corner, charged)), tint(colour, 0.17));
  corners.forEach((corner, index) => {
    const next = corners[(index + 1) % 4];
    sweep(ctx, [between(corner, next, -0.04), next], 6, colour, PRESSURE.nail, index);
  });
}

export function drawGathering(ctx, at, colour, clock) {
  for (let wisp = 0; wisp < 3; wisp++) {
    const turn = clock * 1.3 + wisp * 2.1;
    const path = arc(shifted(at, 0, -22 - wisp * 24), 44 - wisp * 5, turn, turn + 2.6, 0.32);
    stroke(ctx, path, 4.5, tint(colour, 0.7), PRESSURE.comet);
  }
}

export const STATUS_SIGNS = {
  rooted(ctx, at) {
    for (let root = 0; root < 7; root++) {
      const foot = around(at, (root * TAU) / 7 + 0.3, 30, 0.4);
      const tip = shifted(between(foot, at, 0.6), 0, -28);
      stroke(ctx, [foot, shifted(foot, 0, -15), tip], 4.5, tint(INK, 0.9), PRESSURE.nail);
      star(ctx, foot, 7, tint(GOLD));
    }
  },
  slowed(ctx, at) {
    line(ctx, arc(shifted(at, 0, -8), 25, 0, TAU, 0.35), 4, tint(VIOLET, 0.9), [5, 7]);
    for (const dy of [0, 8]) {
      const chevron = [[-43, -36], [-36, -29], [-29, -36]];
      line(ctx, chevron.map(([x, y]) => shifted(at, x, y + dy)), 3, tint(VIOLET));
    }
  },
  stunned(ctx, at, clock) {
    const crown = shifted(at, 4, -98);
    stroke(ctx, times(16, (i) => around(crown, clock + i * 0.8, 4 + i * 1.3, 0.35)), 3, tint(INK));
    for (const i of [0, 1, 2]) star(ctx, around(crown, clock + i * 2.1, 26, 0.35), 7, tint(GOLD));
  },
  poisoned(ctx, at, clock) {
    haze(ctx, shifted(at, 0, -CHEST), 40, 1.3, "74 140 40", 0.3);
    for (let bubble = 0; bubble < 7; bubble++) {
      const risen = (clock * 0.12 + bubble / 7) % 1;
      const place = shifted(at, Math.sin(bubble * 2.4) * 25, -30 - risen * 76);
      dot(ctx, place, 2 + risen * 3.5, tint(JADE, 1 - risen ** 2));
    }
  },
  exposed(ctx, at) {
    const heart = shifted(at, 0, -CHEST + 4);
    const diamond = times(5, (corner) => around(heart, (corner * TAU) / 4, 17));
    line(ctx, diamond, 5.5, tint(WHITE, 0.9));
    line(ctx, diamond, 2.6, tint("226 96 10"));
    dot(ctx, heart, 4, tint("226 96 10"));
  },
  guarded(ctx, at, clock, sect) {
    if (sect === "shaolin") return bell(ctx, at, 0.7);
    const centre = shifted(at, 0, -46);
    dot(ctx, centre, 58, tint(TEAL, 0.14));
    sweep(ctx, arc(centre, 58, clock * 0.3, clock * 0.3 + 5.9), 7, TEAL, PRESSURE.nail);
  },
};

export function drawRaisedWall(ctx, at, colour, risen, clock) {
  const roll = dice(at[0] + at[1]);
  const [northWest, northEast, southEast, southWest] = square(at, -0.04);
  polygon(ctx, [northWest, northEast, southEast, southWest], tint(colour, 0.25));
  for (let blade = 0; blade < 5; blade++) {
    const foot = shifted(at, blade * 11 - 22, roll(-14, 16));
    const height = (roll(52, 80) + Math.sin(clock + blade * 2) * 4) * risen;
    const path = [foot, shifted(foot, -2, -height * 0.55), shifted(foot, 5, -height)];
    const paint = fading(ctx, foot[1] - height, foot[1], blade % 2 ? INK : colour, 0.95, 0.4);
    stroke(ctx, path, 11, paint, PRESSURE.nail, blade);
    stroke(ctx, path, 1.8, tint(WHITE, 0.8));
  }
}

export function drawMist(ctx, [width, height], centre, clearRadius, clock) {
  const corners = square(centre, clearRadius);
  trace(ctx, corners);
  ctx.rect(0, 0, width, height);
  ctx.fillStyle = fading(ctx, 60, 200, MIST, 0.05, 0.26);
  ctx.fill("evenodd");
  const outer = square(centre, clearRadius + 0.9);
  outer.forEach((corner, side) => {
    for (let puff = 0; puff < 5; puff++) {
      const along = between(corner, outer[(side + 1) % 4], (puff + ((clock * 0.02) % 1)) / 5);
      haze(ctx, along, 84, 0.5, puff % 2 ? WHITE : MIST, 0.3);
    }
  });
  line(ctx, [...corners, corners[0]], 1.6, tint(VIOLET, 0.8), [10, 7]);
}

/** A skill's name on a swipe of its caster's colour. */
export function drawBanner(ctx, text, at, size, colour, [west, east]) {
  ctx.font = `700 ${size}px ${SERIF}`;
  const half = ctx.measureText(text).width / 2 + size * 1.3;
  const middle = [clamp(at[0], west + half, east - half), at[1]];
  const path = [shifted(middle, -half, 1), middle, shifted(middle, half + size * 0.6, -1)];
  const flat = (along) => Math.min(1, 0.5 + along * 12, (1 - along) * 7);
  sweep(ctx, path, size * 1.75, colour, flat, text.length);
  stroke(ctx, path, size * 1.45, tint(colour, 0.92), flat, text.length);
  inscribe(ctx, text, middle, size, tint(WHITE), tint(colour));
}

export function drawCross(ctx, at, colour) {
  for (const side of [-1, 1]) {
    stroke(ctx, [shifted(at, -15 * side, -12), shifted(at, 15 * side, 12)], 7, tint(colour));
  }
}
