// What never moves: the paper, the mountains behind the field, and a landmark for each map.

import {
  INK, PAPER, PRESSURE, RED, TAU, TEAL, WHITE, around, dice, dot, fading, haze, line, noise,
  polygon, shape, shifted, stroke, sweep, times, tint, wash,
} from "./brush.js";
import { SKY } from "./plane.js";

const SLATE = "58 72 80";

export function paintPaper(ctx, [width, height]) {
  const roll = dice(1);
  const anywhere = () => [roll(0, width), roll(0, height)];
  ctx.fillStyle = tint(PAPER);
  ctx.fillRect(0, 0, width, height);
  for (let stain = 0; stain < 22; stain++) {
    haze(ctx, anywhere(), roll(90, 260), 0.55, stain % 2 ? WHITE : "206 184 138", 0.17);
  }
  for (let fibre = 0; fibre < 1500; fibre++) {
    const start = anywhere();
    const paint = tint(fibre % 2 ? WHITE : "130 104 60", fibre % 2 ? 0.45 : 0.09);
    line(ctx, [start, around(start, roll(0, TAU), roll(2, 11))], 0.6, paint);
  }
}

/** One peak: a wash that fades into cloud, a broken outline, and strokes for its folds. */
export function peak(ctx, [x, foot], halfWidth, height, alpha, seed) {
  const roll = dice(seed);
  const outline = times(41, (step) => {
    const across = step / 20 - 1;
    const crags = 0.62 + 0.3 * noise(seed + step * 0.23) + 0.1 * noise(seed * 3 + step * 0.9);
    return [x + across * halfWidth, foot - height * crags * (1 - Math.abs(across) ** 1.5) ** 1.4];
  });
  const top = foot - height;
  polygon(ctx, outline, fading(ctx, top, foot, PAPER, 0.95, 0.5));
  polygon(ctx, outline, fading(ctx, top, foot, SLATE, alpha, 0));
  if (alpha < 0.3) return;
  const ink = fading(ctx, top, foot, INK, alpha * 1.3, 0);
  stroke(ctx, outline.slice(3, 24), 3, ink, PRESSURE.leaf, seed);
  stroke(ctx, outline.slice(22, 38), 2, ink, PRESSURE.leaf, seed);
  for (let fold = 0; fold < 22; fold++) {
    const start = shifted(outline[Math.floor(roll(9, 32))], 0, roll(1, height * 0.3));
    const [lean, drop] = [(start[0] - x) * 0.25 + roll(-9, 9), roll(0.15, 0.45) * height];
    const path = [start, shifted(start, lean * 0.2, drop * 0.5), shifted(start, lean, drop)];
    const wide = fold % 2;
    const paint = fading(ctx, top, foot, INK, alpha * (wide ? 0.28 : 0.8), 0);
    stroke(ctx, path, wide ? roll(7, 16) : roll(1, 2), paint, PRESSURE.nail, fold);
  }
  for (let moss = 0; moss < 22; moss++) {
    const at = shifted(outline[Math.floor(roll(12, 29))], roll(-3, 3), roll(-2, 7));
    dot(ctx, at, roll(1, 3.2), tint(INK, alpha * roll(0.5, 1.1)), 0.55);
  }
}

function pine(ctx, root) {
  const at = (dx, dy) => shifted(root, dx, dy);
  const trunk = [at(0, 0), at(10, -42), at(-4, -84), at(28, -122), at(74, -140)];
  stroke(ctx, trunk, 15, tint("92 74 58"), PRESSURE.nail);
  sweep(ctx, trunk, 16, INK, PRESSURE.nail, 4);
  stroke(ctx, [at(2, -72), at(44, -84), at(76, -76), at(116, -86)], 6, tint(INK), PRESSURE.nail);
  stroke(ctx, [at(4, -98), at(-22, -116), at(-44, -112)], 5, tint(INK), PRESSURE.nail);
  const roll = dice(9);
  for (const [dx, dy] of [[74, -144], [30, -132], [112, -90], [66, -86], [-34, -120]]) {
    wash(ctx, at(dx, dy - 4), 36, 0.34, "44 78 66", 0.6, dx);
    for (let tuft = 0; tuft < 8; tuft++) {
      const base = at(dx + roll(-28, 28), dy + roll(-5, 6));
      for (let needle = 0; needle < 9; needle++) {
        line(ctx, [base, around(base, -0.15 - needle * 0.36, 13, 0.8)], 0.7, tint(INK, 0.75));
      }
    }
  }
}

function pagoda(ctx, base) {
  for (let storey = 0; storey < 5; storey++) {
    const half = 44 - storey * 6;
    const at = (dx, dy) => shifted(base, dx * half, dy - storey * 25);
    polygon(ctx, [at(-0.55, 0), at(-0.5, -20), at(0.5, -20), at(0.55, 0)], tint("190 150 124"));
    polygon(ctx, [at(-0.12, -1), at(-0.12, -12), at(0.12, -12), at(0.12, -1)], tint(INK, 0.7));
    const roof = [at(-1.1, -24), at(-0.7, -15), at(0.7, -15), at(1.1, -24), at(0.6, -21)];
    polygon(ctx, [...roof, at(0.3, -28), at(-0.3, -28), at(-0.6, -21)], tint(INK, 0.85));
  }
  stroke(ctx, [shifted(base, 0, -124), shifted(base, 0, -152)], 4, tint(INK), PRESSURE.nail);
  haze(ctx, base, 90, 0.3, PAPER, 0.95);
}

function thicket(ctx, base) {
  const roll = dice(5);
  for (let cane = 0; cane < 9; cane++) {
    const foot = shifted(base, roll(-80, 150), 0);
    const [tip, ink] = [shifted(foot, roll(-10, 40), -190), tint("36 66 50", roll(0.25, 0.85))];
    line(ctx, [foot, tip], roll(2.5, 6), ink, [34, 2]);
    for (let leaf = 0; leaf < 14; leaf++) {
      const stem = shifted(tip, roll(-30, 20), roll(20, 110));
      stroke(ctx, [stem, around(stem, roll(0.3, 1.5), roll(22, 40))], 6, ink);
    }
  }
  haze(ctx, shifted(base, 30, 0), 190, 0.2, PAPER, 0.95);
}

function boat(ctx, base) {
  const at = (dx, dy) => shifted(base, dx + 90, dy - 28);
  haze(ctx, at(0, 0), 190, 0.16, PAPER, 1);
  haze(ctx, at(0, 6), 150, 0.1, TEAL, 0.35);
  shape(ctx, [at(-62, -12), at(-30, 3), at(34, 3), at(66, -14), at(0, -6)], tint(INK, 0.85));
  polygon(ctx, [at(-22, -14), at(-14, -78), at(16, -98), at(30, -14)], tint("176 128 84", 0.85));
  line(ctx, [at(8, -6), at(8, -104)], 1.6, tint(INK));
  for (let rib = 0; rib < 5; rib++) {
    line(ctx, [at(-22 + rib * 2, -14 - rib * 16), at(30 - rib * 3, -14 - rib * 20)], 1, tint(INK));
  }
}

export const LANDMARKS = { huashan: pine, temple: pagoda, bamboo_grove: thicket, ferry: boat };

export function paintLandscape(ctx, [width], mapKey) {
  const roll = dice(mapKey.length);
  haze(ctx, [width * 0.63, 52], 90, 1, RED, 0.1);
  wash(ctx, [width * 0.63, 52], 27, 1, RED, 0.25, 3);
  dot(ctx, [width * 0.63, 52], 25, tint("214 84 52", 0.62));
  for (let far = 0; far < 11; far++) {
    const at = [(far / 10) * width + roll(-40, 40), SKY - 6];
    peak(ctx, at, roll(90, 160), roll(70, 135), 0.27, roll(0, 99));
  }
  const near = [[0.29, 150], [0.37, 112], [0.22, 100], [0.86, 185], [0.78, 128], [0.96, 140]];
  for (const [across, height] of near) {
    peak(ctx, [across * width, SKY + 22], roll(75, 115), height, roll(0.55, 0.8), roll(0, 99));
  }
  for (let cloud = 0; cloud < 9; cloud++) {
    haze(ctx, [roll(0, width), SKY - roll(0, 50)], roll(110, 200), 0.11, PAPER, 0.85);
  }
  for (let bird = 0; bird < 5; bird++) {
    const body = [width * 0.5 + bird * 17, 62 - bird * 7 + roll(-9, 9)];
    stroke(ctx, [shifted(body, -7, -4), body, shifted(body, 7, -5)], 1.8, tint(INK, 0.7));
  }
  LANDMARKS[mapKey]?.(ctx, [mapKey === "huashan" ? 56 : 96, SKY + 18]);
}

/** A tile of pale specks. Laid over everything, it lets the paper's tooth show through the ink. */
export function paintGrain(ctx, [width, height]) {
  const roll = dice(2);
  for (let speck = 0; speck < (width * height) / 9; speck++) {
    ctx.fillStyle = tint(PAPER, roll(0.04, 0.3));
    ctx.fillRect(roll(0, width), roll(0, height), roll(0.5, 1.8), roll(0.4, 0.9));
  }
}
