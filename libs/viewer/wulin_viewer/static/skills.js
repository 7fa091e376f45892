// How each skill looks as it lands: the caster's stances, and a mark that no other skill makes.
//
// A painter gets `from` and `to` (spots on the ground), `grown` (0 to 1, as it unfolds), the
// caster's `colour`, the skill's `radius` in cells, and a `seed`.

import {
  GOLD, INK, JADE, PRESSURE, TAU, TEAL, VIOLET, WHITE, arc, around, between, dice, dot, fading,
  haze, line, mix, polygon, shape, shifted, splatter, stroke, sweep, times, tint, wash,
} from "./brush.js";
import { CELL_WIDTH, CHEST, SQUASH, square } from "./plane.js";

const chest = (at) => shifted(at, 0, -CHEST);
const heading = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);
const eastward = (from, to) => (to[0] < from[0] ? -1 : 1);
const lob = (from, to, height, upTo = 1) =>
  times(9, (step) => {
    const share = (step / 8) * upTo;
    return shifted(between(from, to, share), 0, -height * 4 * share * (1 - share));
  });

/** Draws with the origin at `at` and the x axis along `angle`, never upside down. */
function aimed(ctx, at, angle, scale, draw) {
  ctx.save();
  ctx.translate(...at);
  ctx.rotate(angle);
  ctx.scale(scale, Math.cos(angle) < -0.01 ? -scale : scale);
  draw();
  ctx.restore();
}

function cracks(ctx, centre, reach, seed) {
  const roll = dice(seed);
  for (let crack = 0; crack < 9; crack++) {
    const angle = (crack / 9) * TAU;
    const path = times(4, (i) => around(centre, angle + roll(-0.2, 0.2), (reach * i) / 3, SQUASH));
    stroke(ctx, path, 5, tint(INK, 0.85), PRESSURE.nail, crack);
  }
}

export function star(ctx, at, size, paint) {
  polygon(ctx, times(8, (i) => around(at, (i * TAU) / 8, i % 2 ? size * 0.32 : size)), paint);
}

function threeRings(ctx, { to, grown, colour }) {
  for (let ring = 0; ring < 3; ring++) {
    const turn = (ring * TAU) / 3;
    const path = arc(around(chest(to), turn - TAU / 4, 20), 27, turn, turn + 5.6 * grown);
    stroke(ctx, path, 8, tint(WHITE, 0.8), PRESSURE.comet);
    stroke(ctx, path, 4.5, tint(colour), PRESSURE.comet);
  }
}

function sevenStars(ctx, { from, to, grown, colour }) {
  const dipper = [[-74, -44], [-46, -54], [-26, -44], [-4, -34], [2, -6], [40, -4], [48, -38]];
  const centre = shifted(between(chest(from), chest(to), grown), 8, -34);
  const stars = dipper.map(([dx, dy]) => shifted(centre, dx, dy));
  line(ctx, [chest(from), centre], 2, tint(colour, 0.6), [1, 8]);
  haze(ctx, shifted(centre, -10, -28), 95, 0.6, "30 40 80", 0.55);
  line(ctx, [...stars, stars[3]], 1.5, tint(WHITE));
  for (const at of stars) {
    star(ctx, at, 13, tint(GOLD));
    star(ctx, at, 7, tint(WHITE));
  }
}

function swordAndSelf(ctx, { from, to, grown, colour, seed }) {
  const angle = heading(from, to);
  const tip = around(between(chest(from), chest(to), grown), angle, 125);
  sweep(ctx, [around(chest(from), angle, -90), tip], 58, colour, PRESSURE.comet, seed);
  aimed(ctx, tip, angle, 1, () => {
    const blade = [[0, 0], [-30, -11], [-165, -9], [-165, 9], [-30, 11]];
    polygon(ctx, blade, tint(WHITE));
    line(ctx, [...blade, blade[0], [-165, 0]], 2, tint(INK));
    stroke(ctx, [[-160, -27], [-168, 0], [-160, 27]], 10, tint(INK));
    line(ctx, [[-170, 0], [-204, 0]], 8, tint(INK));
  });
  splatter(ctx, tip, 70 * grown, 22, tint(INK, 0.85), seed);
}

function taiji(ctx, { from, grown }) {
  aimed(ctx, shifted(from, 0, -98), grown * 1.2, 24 * grown, () => {
    dot(ctx, [0, 0], 1.08, tint(INK));
    polygon(ctx, arc([0, 0], 1, -TAU / 4, TAU / 4), tint(WHITE));
    for (const [y, outer, inner] of [[-0.5, WHITE, INK], [0.5, INK, WHITE]]) {
      dot(ctx, [0, y], 0.5, tint(outer));
      dot(ctx, [0, y], 0.15, tint(inner));
    }
  });
}

function cloudLadder(ctx, { from, to, grown }) {
  for (const at of lob(from, to, 44, grown).filter((_, step) => step % 3 === 1)) {
    for (const [dx, dy, size] of [[-17, 2, 10], [17, 2, 10], [0, -4, 14]]) {
      const puff = shifted(at, dx, dy);
      dot(ctx, puff, size, tint(WHITE));
      const curl = times(12, (step) => around(puff, 2.6 + step * 0.75, size * (1 - step / 14)));
      stroke(ctx, curl, 2.8, tint(TEAL), PRESSURE.nail);
    }
    stroke(ctx, [shifted(at, -36, 12), shifted(at, 40, 13)], 3, tint(TEAL));
  }
}

function windSplitter(ctx, { from, to, grown, colour, seed }) {
  aimed(ctx, chest(to), heading(from, to), 1, () => {
    sweep(ctx, arc([-58, 0], 72, -1.05, mix(-1, 1.05, grown)), 14, INK, PRESSURE.leaf, seed);
    stroke(ctx, arc([-72, 0], 68, -0.8, mix(-0.7, 0.8, grown)), 5, tint(colour));
  });
}

function plantedBlades(ctx, { from, grown, colour, seed }) {
  sweep(ctx, arc(from, 88 * grown, 0.4, 6.3, SQUASH), 13, colour, PRESSURE.comet, seed);
  for (let blade = 0; blade < 10; blade++) {
    const foot = around(from, (blade / 10) * TAU, 88 * grown, SQUASH);
    const tip = shifted(foot, (foot[0] - from[0]) * 0.22, -44);
    stroke(ctx, [foot, tip], 9, tint(INK, 0.8), PRESSURE.nail);
  }
}

function stoneCleaver(ctx, { from, to, grown, colour, seed }) {
  const roll = dice(seed);
  const path = times(9, (step) =>
    shifted(between(from, to, (step / 8) * grown), roll(-7, 7), step % 2 ? -9 : 7),
  );
  line(ctx, path, 15, tint(colour, 0.35));
  line(ctx, path, 6, tint(INK));
  path.slice(2).forEach((foot, step) => {
    const tip = shifted(foot, eastward(from, to) * 14, -20 - step * roll(7, 11));
    polygon(ctx, [shifted(foot, -11, 0), tip, shifted(foot, 11, 0)], tint("120 104 86", 0.92));
    polygon(ctx, [foot, tip, shifted(foot, 11, 0)], tint(INK, 0.85));
  });
  splatter(ctx, chest(path[8]), 55, 16, tint(INK), seed);
}

function tigerClaws(ctx, { from, to, grown, seed }) {
  const path = lob(chest(from), chest(to), 52, grown);
  stroke(ctx, path, 26, tint("222 132 30", 0.8), PRESSURE.comet);
  path.slice(2, 8).forEach((at) => {
    stroke(ctx, [shifted(at, -3, -13), shifted(at, 3, 0), shifted(at, -2, 13)], 5, tint(INK));
  });
  aimed(ctx, chest(to), eastward(from, to) > 0 ? 0 : Math.PI, grown, () => {
    for (const dx of [-17, 0, 17]) {
      const claw = [[dx - 18, -44], [dx + 6, -6], [dx + 10, 40]];
      stroke(ctx, claw, 10, tint("200 96 16"), PRESSURE.leaf, seed);
    }
  });
}

function mountainSplitter(ctx, { to, grown, colour, seed }) {
  cracks(ctx, to, 100 * grown, seed);
  for (const side of [-1, 1]) {
    const at = (dx, dy) => shifted(to, side * (dx + 20 * grown), dy);
    const half = [at(0, 0), at(4, -128), at(24, -92), at(36, -100), at(56, -44), at(84, 0)];
    polygon(ctx, half, fading(ctx, to[1] - 128, to[1], INK, 0.85, 0.05));
  }
  const cut = [shifted(to, 6, -215), shifted(to, 0, mix(-190, 22, grown))];
  sweep(ctx, cut, 30, colour, PRESSURE.comet, seed);
}

function locustStone(ctx, { from, to, grown, colour }) {
  const path = lob(chest(from), shifted(chest(to), -14 * eastward(from, to), 0), 26, grown);
  line(ctx, path, 2.6, tint(colour, 0.8), [1, 8]);
  stroke(ctx, path.slice(5), 7, tint(INK, 0.45), PRESSURE.comet);
  polygon(ctx, times(6, (i) => around(path[8], i * 1.05, 8 + (i % 2) * 2)), tint(INK));
}

function poisonNail(ctx, { from, to, grown, seed }) {
  const tip = between(chest(from), chest(to), grown);
  wash(ctx, tip, 46 * grown, 0.9, "74 140 40", 0.45, seed);
  sweep(ctx, [chest(from), tip], 11, JADE, PRESSURE.comet, seed);
  aimed(ctx, tip, heading(from, to), 1, () => {
    polygon(ctx, [[10, 0], [-44, -5], [-44, 5]], tint(INK));
    line(ctx, [[-45, -10], [-45, 10]], 4, tint(INK));
  });
  splatter(ctx, tip, 58 * grown, 16, tint(JADE), seed);
}

function net(ctx, { from, to, grown, radius }) {
  const centre = shifted(between(from, to, grown), 0, -10);
  const reach = (radius + 0.5) * CELL_WIDTH * grown;
  const knot = (spoke, share) =>
    shifted(around(centre, (spoke * TAU) / 10, reach * share, SQUASH), 0, -92 * (1 - share ** 2));
  for (let spoke = 0; spoke < 10; spoke++) {
    line(ctx, times(5, (step) => knot(spoke, step / 4)), 1.6, tint(VIOLET));
    dot(ctx, knot(spoke, 1), 4.5, tint(INK));
  }
  for (const share of [0.3, 0.55, 0.78, 1]) {
    line(ctx, times(11, (spoke) => knot(spoke, share)), 1.4, tint(VIOLET));
  }
}

function pearBlossoms(ctx, { to, grown, radius, seed }) {
  const roll = dice(seed);
  const [[west, north], , [east, south]] = square(to, radius);
  haze(ctx, shifted(to, 0, -20), (east - west) * 0.62, 0.7, INK, 0.3);
  for (let needle = 0; needle < 64; needle++) {
    const fall = (1 - grown) * 150;
    const tip = [roll(west, east) - fall * 0.3, roll(north, south) - fall];
    stroke(ctx, [shifted(tip, -17, -56), tip], 2.2, tint(INK, 0.8), PRESSURE.comet);
    if (needle % 3) continue;
    for (let petal = 0; petal < 5; petal++) {
      dot(ctx, around(tip, needle + (petal * TAU) / 5, 5.2), 4, tint(WHITE));
    }
    dot(ctx, tip, 2.4, tint("208 92 112"));
  }
}

function swallows(ctx, { from, to, grown, colour }) {
  const path = lob(chest(from), chest(to), 70, grown);
  stroke(ctx, path, 3, tint(colour, 0.7), PRESSURE.comet);
  for (const step of [1, 3, 5]) {
    aimed(ctx, shifted(path[step], 0, -14), heading(path[step], path[step + 1]), 1, () => {
      stroke(ctx, [[13, 0], [-10, 0]], 7, tint(INK));
      for (const side of [-1, 1]) {
        stroke(ctx, [[4, 0], [3, side * 12], [-13, side * 23]], 7, tint(INK), PRESSURE.nail);
        stroke(ctx, [[-6, 0], [-24, side * 6]], 3, tint(INK), PRESSURE.nail);
      }
    });
  }
}

function arhatFist(ctx, { from, to, grown }) {
  const at = between(chest(from), chest(to), 0.8 * grown);
  for (let ray = 0; ray < 12; ray++) {
    const ends = [17, ray % 2 ? 30 : 42].map((far) => around(at, (ray * TAU) / 12, far * grown));
    stroke(ctx, ends, 6, tint(GOLD), PRESSURE.nail);
  }
  dot(ctx, at, 18, tint(WHITE, 0.85));
  aimed(ctx, at, heading(from, to), 0.8, () => {
    line(ctx, [[-20, 0], [-2, 0]], 17, tint(INK));
    for (const y of [-9, -3, 3, 9]) line(ctx, [[0, y], [11, y]], 5.2, tint(INK));
  });
}

function lionsRoar(ctx, { from, grown, radius, seed }) {
  const reach = (radius + 0.5) * CELL_WIDTH * grown;
  for (const share of [0.42, 0.7, 1]) {
    for (let quarter = 0; quarter < 4; quarter++) {
      const mane = times(13, (i) => {
        const angle = ((quarter + i / 13 + share) * TAU) / 4;
        return around(shifted(from, 0, -34), angle, reach * share * (i % 2 ? 0.9 : 1), SQUASH);
      });
      stroke(ctx, mane, 12 - share * 5, tint(share === 0.7 ? INK : "200 110 20", 0.85));
    }
  }
  splatter(ctx, chest(from), reach, 20, tint(GOLD), seed, SQUASH);
}

function dragonHand(ctx, { from, to, grown, seed }) {
  const angle = heading(from, to);
  const body = times(10, (step) => {
    const along = between(chest(from), chest(to), (step / 9) * grown);
    return around(along, angle + TAU / 4, Math.sin((step / 9) * TAU * 1.5) * 24);
  });
  stroke(ctx, body, 19, tint(GOLD, 0.9), (along) => 0.25 + along * 0.75, seed);
  for (const at of body.slice(1)) stroke(ctx, [at, around(at, angle - 2.2, 20)], 5, tint(INK));
  aimed(ctx, body[9], angle, 1, () => {
    for (const spread of [-1, -0.4, 0.4, 1]) {
      const talon = [[-8, 0], [10, spread * 30], [36, spread * 32], [48, spread * 14]];
      stroke(ctx, talon, 9, tint(INK), PRESSURE.nail);
    }
  });
}

function vajraPestle(ctx, { to, grown, seed }) {
  haze(ctx, to, 120, SQUASH, GOLD, 0.6 * grown);
  sweep(ctx, arc(to, 92 * grown, 0, 6.1, SQUASH), 12, GOLD, PRESSURE.leaf, seed);
  const at = (dx, dy) => shifted(to, dx, dy - 126 - (1 - grown) * 130);
  line(ctx, [at(0, -92), at(0, 92)], 9, tint(GOLD));
  for (const end of [-1, 1]) {
    for (const side of [-1, -0.45, 0.45, 1]) {
      const prong = [at(0, end * 26), at(side * 29, end * 52), at(side * 4, end * 94)];
      stroke(ctx, prong, 11, tint(INK));
      stroke(ctx, prong, 7, tint(GOLD));
    }
    line(ctx, [at(-13, end * 22), at(13, end * 22)], 6, tint(INK));
  }
  dot(ctx, at(0, 0), 13, tint(INK));
  dot(ctx, at(0, 0), 10, tint(GOLD));
}

export function bell(ctx, at, alpha) {
  const side = [[58, 4], [48, -18], [44, -80], [28, -114]];
  const outline = [...side, [0, -122], ...side.map(([x, y]) => [-x, y]).reverse()];
  const points = outline.map(([dx, dy]) => shifted(at, dx, dy));
  shape(ctx, [...points, shifted(at, 0, 16)], tint(GOLD, alpha * 0.35));
  stroke(ctx, points, 4.5, tint(GOLD, alpha), PRESSURE.even);
  stroke(ctx, arc(shifted(at, 0, -126), 9, 2.6, 6.8), 4, tint(GOLD, alpha), PRESSURE.even);
  for (const [dy, half] of [[3, 58], [-18, 48], [-82, 43]]) {
    stroke(ctx, arc(shifted(at, 0, dy), half, 0, Math.PI, 0.22), 3.5, tint(GOLD, alpha));
  }
}

function goldenBell(ctx, { from, grown }) {
  bell(ctx, shifted(from, 0, (grown - 1) * 70), 1);
  for (const turn of [0, Math.PI]) {
    for (const radius of [70, 82]) {
      stroke(ctx, arc(chest(from), radius * grown, turn - 0.4, turn + 0.4), 3, tint(INK, 0.7));
    }
  }
}

// A large, solid mark goes under the fighters, so that it does not hide them.
const under = (paint, windup, strike) => ({ layer: "under", paint, windup, strike });
const over = (paint, windup, strike) => ({ layer: "over", paint, windup, strike });

export const SKILL_LOOKS = {
  sanhuan_taoyue: over(threeRings, "coil", "thrust"),
  qixing_gongrui: over(sevenStars, "salute", "slash"),
  renjian_heyi: under(swordAndSelf, "coil", "thrust"),
  zuowang_wuwo: over(taiji, "sit", "sit"),
  tiyun_zong: under(cloudLadder, "coil", "leap"),
  po_feng: over(windSplitter, "coil", "slash"),
  daoqi_qiang: under(plantedBlades, "raise", "spread"),
  lie_shi: under(stoneCleaver, "raise", "cleave"),
  menghu_xiashan: over(tigerClaws, "coil", "cleave"),
  kai_shan: under(mountainSplitter, "raise", "cleave"),
  feihuang_shi: over(locustStone, "coil", "fling"),
  shigu_ding: over(poisonNail, "coil", "thrust"),
  tianluo_diwang: over(net, "coil", "slash"),
  baoyu_lihua: over(pearBlossoms, "raise", "spread"),
  yanzi_fanshen: over(swallows, "coil", "leap"),
  luohan_quan: over(arhatFist, "coil", "thrust"),
  shizi_hou: under(lionsRoar, "pray", "spread"),
  qinlong_shou: under(dragonHand, "coil", "fling"),
  weituo_chu: under(vajraPestle, "raise", "cleave"),
  jinzhong_zhao: under(goldenBell, "pray", "pray"),
};
