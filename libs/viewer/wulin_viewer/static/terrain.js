// The field's cells. What lies flat is painted once; what stands up is sorted with the fighters.

import {
  GOLD, INK, JADE, PAPER, PRESSURE, TAU, TEAL, WHITE, arc, around, between, dice, dot, fading,
  haze, line, noise, polygon, shifted, stroke, sweep, times, tint, wash,
} from "./brush.js";
import { SKY, SQUASH, spot, square } from "./plane.js";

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

/** Each layer is one path through all the cells, so that neighbours run together into a pond. */
function ponds(ctx, cells) {
  for (let layer = 0; layer < 6; layer++) {
    ctx.beginPath();
    for (const { at, seed } of cells) {
      const roll = dice(seed + layer);
      for (const [dx, dy] of [[-14, -9], [14, -9], [14, 9], [-14, 9]]) {
        const [x, y] = shifted(at, dx + roll(-5, 5), dy + roll(-3, 3));
        const size = roll(24, 33) - layer * 1.8;
        ctx.moveTo(x + size, y);
        ctx.ellipse(x, y, size, size * 0.64, 0, 0, TAU);
      }
    }
    ctx.fillStyle = tint("66 116 128", 0.062);
    ctx.fill();
  }
}

function water(ctx, at, roll) {
  for (let ripple = 0; ripple < 3; ripple++) {
    const start = shifted(at, roll(-36, 0), ripple * 12 + roll(-16, -8));
    const pace = roll(6, 12);
    const wave = times(5, (crest) => shifted(start, crest * pace, crest % 2 ? -1.8 : 0.6));
    stroke(ctx, wave, roll(1, 2), ripple % 2 ? tint(WHITE, 0.8) : tint("24 60 76", 0.55));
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

/** With no `footing`, its base is lost in cloud. */
function rock(ctx, at, [halfWidth, height], alpha, footing, roll) {
  const foot = at[1] + 15;
  const profile = [[-1, 0], [-0.85, 0.45], [-0.5, 0.8], [0, 1], [0.5, 0.7], [0.9, 0.35], [1, 0]];
  const outline = profile.map(([across, up]) => [
    at[0] + (across + roll(-0.14, 0.14)) * halfWidth,
    foot - up * height * roll(0.7, 1.25) + roll(-2, 3),
  ]);
  polygon(ctx, outline, fading(ctx, foot - height, foot + 4, PAPER, 1, footing * 2));
  polygon(ctx, outline, fading(ctx, foot - height, foot + 4, "56 64 66", alpha * 0.8, footing));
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

/** The rim of the field: low rocks, so that they hide nobody, in drifts of dark and pale. */
function rim(ctx, at, roll) {
  const weight = noise(at[0] / 150 + at[1] / 95) ** 1.5;
  const nearness = (at[1] - SKY) / 520;
  haze(ctx, at, 66, 0.5, "62 74 76", 0.07 + weight * 0.16);
  const alpha = 0.1 + weight * (0.35 + nearness * 0.4) + nearness * 0.16;
  const place = shifted(at, roll(-12, 12), roll(-2, 6));
  rock(ctx, place, [roll(26, 40) + weight * 14, roll(14, 26) + weight * 40], alpha, 0, roll);
  if (roll(0, 1) < 0.4) {
    rock(ctx, shifted(at, roll(-26, 26), 2), [roll(8, 15), roll(9, 16)], alpha + 0.15, 0.1, roll);
  }
  haze(ctx, shifted(at, roll(-20, 20), 16), 76, 0.2, PAPER, 0.75 - weight * 0.5);
}

function boulder(ctx, at, roll) {
  haze(ctx, shifted(at, 0, 14), 44, 0.3, INK, 0.35);
  rock(ctx, at, [31, roll(54, 66)], 0.85, 0.4, roll);
}

function masonry(ctx, at, roll) {
  const [west, east] = [shifted(at, -32, 18), shifted(at, 32, 18)];
  const top = [0, 0.5, 1].map((share) => shifted(between(west, east, share), 0, -roll(30, 34)));
  const back = top.map((point) => shifted(point, roll(-2, 2), -roll(29, 33))).reverse();
  haze(ctx, shifted(at, 0, 18), 48, 0.25, INK, 0.3);
  polygon(ctx, [...top, ...back], tint("222 216 198"));
  wash(ctx, shifted(at, roll(-10, 10), -30), 22, 0.5, roll(0, 1) < 0.5 ? JADE : INK, 0.22, at[0]);
  polygon(ctx, [west, ...top, east], tint("196 190 174"));
  polygon(ctx, [west, ...top, east], fading(ctx, at[1] - 16, at[1] + 18, "44 50 54", 0.65, 0.15));
  for (let course = 0; course < 3; course++) {
    const [left, right] = [west, east].map((end) => shifted(end, 0, -course * 11 + roll(-1, 1)));
    stroke(ctx, [left, right], 1.6, tint(INK, 0.55), PRESSURE.leaf, course);
    const joint = between(left, right, course % 2 ? roll(0.2, 0.4) : roll(0.6, 0.8));
    line(ctx, [joint, shifted(joint, 0, -10)], 1, tint(INK, 0.5));
  }
  const crack = times(4, (step) => shifted(back[1], roll(-14, 14), step * 7));
  stroke(ctx, crack, 1.5, tint(INK, 0.5), PRESSURE.nail);
  sweep(ctx, top, 4, INK, PRESSURE.leaf, roll(0, 99));
  for (const edge of [back, [back[2], west], [back[0], east]]) {
    stroke(ctx, edge, 2.2, tint(INK, 0.7), PRESSURE.leaf, roll(0, 99));
  }
}

function bamboo(ctx, at, roll) {
  wash(ctx, shifted(at, 0, 2), 31, SQUASH * 0.85, JADE, 0.3, roll(0, 99));
  for (const dx of [-17, 15, -2]) {
    const root = shifted(at, dx + roll(-4, 4), roll(-4, 12));
    const tip = shifted(root, dx * 0.3 + roll(-5, 7), -roll(62, 88));
    const ink = dx === -2 ? tint("26 46 38", 0.85) : tint("62 102 80", roll(0.45, 0.7));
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
  ctx.globalAlpha = 0.045;
  sweep(ctx, arc(centre, 215, -1.1, 4.8, SQUASH), 34, INK, PRESSURE.nail, 2);
  ctx.restore();
  ponds(ctx, cells.filter(({ kind }) => kind === "water"));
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
