// The field's cells. What lies flat is painted once; what stands up is sorted with the fighters.

import {
  GOLD, INK, JADE, PAPER, PRESSURE, TAU, TEAL, WHITE, arc, around, between, dice, dot, fading,
  haze, line, polygon, shifted, stroke, sweep, times, tint, wash,
} from "./brush.js";
import { SQUASH, spot, square } from "./plane.js";

function ground(ctx, at, roll) {
  const corner = square(at, 0)[0];
  line(ctx, [shifted(corner, -3, 0), shifted(corner, 3, 0)], 0.8, tint(INK, 0.2));
  line(ctx, [shifted(corner, 0, -2), shifted(corner, 0, 2)], 0.8, tint(INK, 0.2));
  const luck = roll(0, 1);
  const start = shifted(at, roll(-22, 22), roll(-12, 14));
  if (luck < 0.14) {
    const path = [shifted(start, -70, 2), start, shifted(start, roll(40, 110), roll(-4, 4))];
    stroke(ctx, path, roll(8, 22), tint("120 104 72", 0.06), PRESSURE.leaf, luck * 99);
  } else if (luck < 0.23) {
    for (let blade = 0; blade < 4; blade++) {
      const root = shifted(start, blade * 2, 0);
      const tip = around(root, -2.2 + blade * 0.42, roll(6, 13));
      stroke(ctx, [root, tip], 1.5, tint(INK, 0.4), PRESSURE.nail);
    }
  }
}

function water(ctx, at, roll) {
  wash(ctx, at, 47, SQUASH, TEAL, 0.4, roll(0, 99), 5);
  for (let ripple = 0; ripple < 3; ripple++) {
    const start = shifted(at, roll(-30, -8), ripple * 11 - 11);
    const wave = times(5, (crest) => shifted(start, crest * 9, crest % 2 ? -2.2 : 0.6));
    stroke(ctx, wave, 1.7, ripple % 2 ? tint(WHITE, 0.85) : tint("24 70 90", 0.6));
  }
}

function spring(ctx, at, roll) {
  haze(ctx, at, 48, SQUASH, GOLD, 0.4);
  dot(ctx, at, 23, tint("226 236 214"), 0.58);
  const whirl = times(18, (step) => around(at, step * 0.75, 1 + step * 1.1, 0.56));
  stroke(ctx, whirl, 2.6, tint(GOLD));
  for (let stone = 0; stone < 12; stone++) {
    const place = around(at, (stone / 12) * TAU, 26, 0.6);
    dot(ctx, place, roll(3, 5.5), tint(INK, roll(0.4, 0.75)), 0.65);
  }
  for (const dx of [-9, 1, 10]) {
    const steam = times(4, (step) => shifted(at, dx + (step % 2) * 5, -7 - step * 8));
    stroke(ctx, steam, 2, tint(GOLD, 0.55));
  }
}

function rock(ctx, at, halfWidth, height, alpha, roll) {
  const foot = at[1] + 15;
  const profile = [[-1, 0], [-0.95, 0.5], [-0.55, 0.92], [0.1, 1], [0.65, 0.78], [1, 0.3], [1, 0]];
  const outline = profile.map(([across, up]) => [
    at[0] + (across + roll(-0.14, 0.14)) * halfWidth,
    foot - up * height * roll(0.78, 1.15) + roll(-2, 3),
  ]);
  polygon(ctx, outline, fading(ctx, foot - height, foot + 4, PAPER, 1, alpha + 0.2));
  polygon(ctx, outline, fading(ctx, foot - height, foot + 4, "56 64 66", alpha * 0.75, alpha ** 3));
  for (let facet = 0; facet < 5; facet++) {
    const start = between(outline[2 + (facet % 3)], [at[0], foot], roll(0.02, 0.3));
    const end = [start[0] + roll(-14, 16), foot - roll(0, height * 0.3)];
    const path = [start, shifted(between(start, end, 0.5), roll(-5, 5), 0), end];
    const ink = tint(INK, alpha * (facet < 3 ? 0.22 : 0.6));
    stroke(ctx, path, facet < 3 ? roll(8, 15) : 1.6, ink, PRESSURE.nail, facet);
  }
  stroke(ctx, outline.slice(0, 4), 3.6, tint(INK, alpha), PRESSURE.leaf, roll(0, 99));
  stroke(ctx, outline.slice(2), 2.6, tint(INK, alpha), PRESSURE.leaf, roll(0, 99));
  for (let moss = 0; moss < 5; moss++) {
    const place = shifted(outline[2 + (moss % 3)], roll(-8, 8), roll(-2, 5));
    dot(ctx, place, roll(1, 3), tint(INK, alpha), 0.6);
  }
}

/** The rim of the field: low rocks, so that they hide nobody. */
function rim(ctx, at, roll) {
  haze(ctx, shifted(at, 0, 6), 62, 0.55, "70 80 80", 0.2);
  for (let heap = 0; heap < 2; heap++) {
    const place = shifted(at, roll(-14, 14), heap * 10 - 8);
    rock(ctx, place, roll(18, 36), roll(16, 40), roll(0.3, 0.66), roll);
  }
}

function boulder(ctx, at, roll) {
  haze(ctx, shifted(at, 0, 14), 44, 0.3, INK, 0.35);
  rock(ctx, at, 31, roll(54, 66), 0.85, roll);
}

function masonry(ctx, at, roll) {
  const [west, east] = [shifted(at, -31, 17), shifted(at, 31, 17)];
  const top = times(5, (step) => shifted(between(west, east, step / 4), 0, -roll(40, 50)));
  const back = top.map((point) => shifted(point, 0, -18)).reverse();
  haze(ctx, shifted(at, 0, 17), 46, 0.25, INK, 0.35);
  polygon(ctx, [...top, ...back], tint("200 196 182"));
  polygon(ctx, [west, ...top, east], tint("140 138 130"));
  polygon(ctx, [west, ...top, east], fading(ctx, at[1] - 30, at[1] + 17, INK, 0, 0.5));
  for (let course = 0; course < 4; course++) {
    const [left, right] = [west, east].map((end) => shifted(end, 0, -course * 11));
    stroke(ctx, [left, right], 1.6, tint(INK, 0.6), PRESSURE.leaf, course);
    const joint = between(left, right, course % 2 ? roll(0.2, 0.4) : roll(0.6, 0.8));
    line(ctx, [joint, shifted(joint, 0, -10)], 1, tint(INK, 0.5));
  }
  sweep(ctx, top, 4, INK, PRESSURE.leaf, roll(0, 99));
  for (const edge of [back, [back[4], west], [back[0], east]]) stroke(ctx, edge, 2.4, tint(INK, 0.8));
}

function bamboo(ctx, at, roll) {
  wash(ctx, shifted(at, 0, 2), 31, SQUASH * 0.85, JADE, 0.3, roll(0, 99));
  for (const dx of [-17, 15, -2]) {
    const root = shifted(at, dx + roll(-4, 4), roll(-4, 12));
    const tip = shifted(root, dx * 0.3 + roll(-5, 7), -roll(62, 88));
    const ink = tint(dx === -2 ? "26 56 40" : JADE, roll(0.65, 0.9));
    line(ctx, [root, tip], roll(2.4, 3.6), ink, [roll(15, 20), 1.6]);
    for (let spray = 0; spray < 3; spray++) {
      const stem = between(root, tip, 1 - spray * roll(0.15, 0.26));
      const heading = roll(0, 1) < 0.5 ? roll(-0.4, 0.3) : roll(1.9, 2.5);
      for (let leaf = 0; leaf < 3; leaf++) {
        const angle = heading + leaf * 0.5;
        stroke(ctx, [around(stem, angle, 2), around(stem, angle, roll(15, 25))], 4.4, ink);
      }
    }
  }
}

function cellsOf(map) {
  const isWall = (x, y) => map.legend[map.rows[y][x]] === "wall";
  const walledToEdge = (x, y) =>
    times(x + 1, (west) => west).every((column) => isWall(column, y)) ||
    times(map.width - x, (east) => x + east).every((column) => isWall(column, y));
  return map.rows.flatMap((row, y) =>
    [...row].map((symbol, x) => ({
      kind: walledToEdge(x, y) ? "rim" : map.legend[symbol],
      at: spot([x, y]),
      seed: x * 31 + y * 17,
    })),
  );
}

export function paintFlatTerrain(ctx, map) {
  const cells = cellsOf(map);
  const centre = spot(map.centre);
  ctx.save();
  ctx.globalAlpha = 0.07;
  sweep(ctx, arc(centre, 215, -1.1, 4.8, SQUASH), 34, INK, PRESSURE.nail, 2);
  ctx.restore();
  for (const [flat, paint] of Object.entries({ ground, water, spring, rim })) {
    for (const { kind, at, seed } of cells) if (kind === flat) paint(ctx, at, dice(seed));
  }
}

/** Each standing cell, as its spot and a function that paints it. */
export function standingTerrain(map) {
  const painters = { bamboo, wall: map.key === "temple" ? masonry : boulder };
  return cellsOf(map)
    .filter(({ kind }) => kind in painters)
    .map(({ kind, at, seed }) => ({ at, paint: (ctx) => painters[kind](ctx, at, dice(seed)) }));
}
