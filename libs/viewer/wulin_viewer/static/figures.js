// A fighter in a stance. Its sect gives the silhouette, and its side the colour of its clothes.

import {
  INK, PAPER, PRESSURE, TAU, WHITE, around, between, dot, fading, line, polygon, shape, shifted,
  stroke, times, tint,
} from "./brush.js";

const SKIN = tint("236 208 172");
const BLACK = tint(INK);
const CHARCOAL = tint("58 56 58");
const STEEL = tint("214 220 220");
const SAFFRON = tint("216 156 58");
const ARM = 15.5;
const LEG = 21;

const angleOf = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);

/** The elbow or knee between two ends of a limb. */
function hinge(root, end, bone, bend) {
  const half = Math.hypot(end[0] - root[0], end[1] - root[1]) / 2;
  const out = Math.sqrt(Math.max(0, bone ** 2 - half ** 2));
  return around(between(root, end, 0.5), angleOf(root, end) + (bend * TAU) / 4, out);
}

/** Hair or cloth that streams behind. */
function streamer(ctx, root, length, width, paint, wind, droop = 0.35) {
  const path = times(5, (step) => {
    const flutter = Math.sin(wind - step * 1.3) * step * 1.1;
    return shifted(root, (-length * step) / 4, (droop * length * step) / 4 + flutter);
  });
  stroke(ctx, path, width, paint, PRESSURE.nail);
}

/** Cloth: colour that runs pale toward the hem, dry strokes for folds, and a broken outline. */
function garment(ctx, outline, paint) {
  const heights = outline.map(([, y]) => y);
  const [top, bottom] = [Math.min(...heights), Math.max(...heights)];
  shape(ctx, outline, paint);
  ctx.save();
  ctx.clip();
  ctx.fillStyle = fading(ctx, top, bottom, PAPER, 0, 0.34);
  ctx.fill();
  const half = Math.floor(outline.length / 2);
  stroke(ctx, [...outline.slice(half), outline[0]], 13, tint(INK, 0.17));
  for (const share of [0.2, 0.55, 0.85]) {
    const fold = [outline[0], between(outline[half - 1], outline[half + 1], share)];
    stroke(ctx, fold, 1.1, share === 0.55 ? tint(PAPER, 0.45) : tint(INK, 0.3), PRESSURE.comet);
  }
  ctx.restore();
  stroke(ctx, outline.slice(0, half + 1), 2.4, BLACK, PRESSURE.nail);
  stroke(ctx, [...outline.slice(half), outline[0]], 1.8, BLACK);
}

function leg(ctx, hip, foot, paint) {
  const knee = hinge(hip, foot, LEG, foot[0] < hip[0] - 19 && foot[1] > -1 ? 0.5 : -1);
  stroke(ctx, [hip, knee, between(knee, foot, 0.6)], 14, paint, PRESSURE.limb);
  line(ctx, [between(knee, foot, 0.4), shifted(foot, 0, -2)], 5.5, BLACK);
  stroke(ctx, [shifted(foot, -3, -1.5), shifted(foot, 10, -0.5)], 5.5, BLACK, PRESSURE.nail);
}

function arm(ctx, shoulder, hand, paint, sleeveDrop, wind) {
  const raisedBehind = hand[0] < shoulder[0] && hand[1] < shoulder[1] + 6;
  const elbow = hinge(shoulder, hand, ARM, raisedBehind ? -1 : 1);
  const cuff = between(elbow, hand, 0.78);
  if (sleeveDrop) {
    const hem = shifted(between(elbow, cuff, 0.6), Math.sin(wind) * 2 - 3, sleeveDrop);
    const upper = [shoulder, elbow, cuff].map((point) => shifted(point, 0, -3.5));
    garment(ctx, [...upper, hem, shifted(elbow, 0, 8), shifted(shoulder, 0, 7)], paint);
  } else {
    line(ctx, [shoulder, elbow, cuff], 8.6, BLACK);
    line(ctx, [shoulder, elbow, cuff], 6.4, paint);
  }
  dot(ctx, hand, 4, BLACK);
  dot(ctx, hand, 3.1, SKIN);
}

function robe(ctx, { hip, neck, leadFoot, rearFoot }, { coat, skirt, sash, hem, girth }, wind) {
  const waist = between(hip, neck, 0.2);
  const front = shifted(between(hip, leadFoot, hem), 7, -2);
  const back = shifted(between(hip, rearFoot, hem), -11 + Math.sin(wind) * 3, -3);
  const slit = shifted(between(front, back, 0.45), 0, 1);
  const flare = shifted(between(waist, back, 0.55), -3, -1);
  garment(ctx, [shifted(waist, 7, 0), front, slit, back, flare, shifted(waist, -7, 0)], skirt);
  stroke(ctx, [waist, shifted(between(waist, slit, 0.5), 2, 0), slit], 1.5, tint(INK, 0.7));
  const chest = between(hip, neck, 0.8);
  const breast = [shifted(neck, 3, -1), shifted(chest, girth, 0), shifted(waist, 7, 1)];
  const shoulders = [shifted(waist, -7, 1), shifted(chest, -girth, 0), shifted(neck, -4, -1)];
  garment(ctx, [...breast, ...shoulders], coat);
  stroke(ctx, [shifted(neck, -4, 0), shifted(chest, 3, 5), shifted(waist, 6, -3)], 3.4, sash);
  line(ctx, [shifted(waist, -6, 0), shifted(waist, 6, 0)], 5, sash);
  streamer(ctx, shifted(waist, -5, 0), 32, 4.5, sash, wind + 1, 0.25);
}

function face(ctx) {
  dot(ctx, [0, 0], 8, BLACK, 1.08);
  dot(ctx, [0.2, 0.1], 7, SKIN, 1.1);
  stroke(ctx, [[2, -2.4], [7, -0.8]], 1.5, BLACK);
  dot(ctx, [4.4, 0.8], 0.9, BLACK);
}

function hair(ctx) {
  shape(ctx, [[7, -4], [1, -9.5], [-7, -6], [-8, 3], [-3, 6], [-1, -2]], BLACK);
}

// A head is drawn about its own centre, and a weapon from its grip along the x axis.
const SECTS = {
  chunyang: {
    clothes: (side) => ({ coat: side, skirt: tint(WHITE), sleeve: tint(WHITE), sash: side }),
    hem: 0.88, girth: 9, sleeveDrop: 19,
    head(ctx, side, wind) {
      streamer(ctx, [-5, -2], 24, 8, BLACK, wind, 0.8);
      face(ctx);
      hair(ctx);
      dot(ctx, [-2, -12], 3.8, BLACK, 1.3);
      line(ctx, [[-9, -13], [5, -11]], 1.3, side);
      streamer(ctx, [-4, -12], 30, 2.8, side, wind + 2, 0.1);
    },
    weapon(ctx, side) {
      polygon(ctx, [[5, -2.1], [46, -1.5], [53, 0], [46, 1.5], [5, 2.1]], BLACK);
      line(ctx, [[7, 0], [46, 0]], 1.3, STEEL);
      line(ctx, [[5, -4.5], [5, 4.5]], 2.2, BLACK);
      line(ctx, [[-8, 0], [4, 0]], 2.6, BLACK);
      stroke(ctx, [[-8, 0], [-13, 5], [-13, 15]], 3.5, side);
    },
  },
  badao: {
    clothes: (side) => ({ coat: CHARCOAL, skirt: CHARCOAL, sleeve: CHARCOAL, sash: side }),
    hem: 0.6, girth: 12, sleeveDrop: 0,
    behind(ctx, { neck }, side, wind) {
      const edge = (dx, dy, lag) => shifted(neck, dx, dy + Math.sin(wind - lag) * 3.5);
      const hem = [edge(-47, 27, 2), edge(-35, 35, 3), edge(-32, 48, 4), edge(-8, 40, 5)];
      garment(ctx, [shifted(neck, 0, -1), edge(-22, 7, 1), ...hem], side);
    },
    head(ctx, side, wind) {
      stroke(ctx, [[-13, 8], [-2, 12], [12, 10]], 10, BLACK);
      stroke(ctx, [[-12, 8], [-2, 11.5], [11, 10]], 7.5, tint(WHITE));
      streamer(ctx, [-3, -13], 30, 9, BLACK, wind, 0.2);
      face(ctx);
      hair(ctx);
      line(ctx, [[-7, -3], [6.5, -5]], 2.2, side);
    },
    weapon(ctx) {
      const blade = [[6, -3], [36, -4], [62, -12], [55, 3], [36, 8], [6, 4]];
      polygon(ctx, blade, STEEL);
      line(ctx, [...blade, blade[0]], 1.2, BLACK);
      stroke(ctx, [[5, -1.5], [36, -2.5], [61, -11]], 6, BLACK, PRESSURE.nail);
      line(ctx, [[5, -6], [5, 7]], 3, BLACK);
      line(ctx, [[-13, 0], [4, 0]], 3.4, BLACK);
    },
  },
  tangmen: {
    clothes: (side) => ({ coat: BLACK, skirt: side, sleeve: CHARCOAL, sash: side }),
    hem: 0.62, girth: 8, sleeveDrop: 0,
    head(ctx, side, wind) {
      streamer(ctx, [-2, 8], 48, 8, side, wind, -0.05);
      face(ctx);
      shape(ctx, [[8, 2.5], [4, 11], [-7, 10], [-7, 1.5]], side);
      const hat = [[-23, -2], [-1, -17], [23, -1], [0, -2.5]];
      polygon(ctx, hat, tint("168 140 92"));
      line(ctx, [...hat, hat[0]], 1.5, BLACK);
      for (const x of [-11, -1, 10]) line(ctx, [[-1, -17], [x, -2.5]], 0.7, BLACK);
    },
    weapon(ctx) {
      for (const angle of [-0.5, 0, 0.5]) {
        stroke(ctx, [[0, 0], around([0, 0], angle, 20)], 3.6, BLACK, PRESSURE.comet);
      }
    },
  },
  shaolin: {
    clothes: (side) => ({ coat: side, skirt: SAFFRON, sleeve: SKIN, sash: side }),
    hem: 0.66, girth: 12, sleeveDrop: 0,
    head(ctx) {
      face(ctx);
      for (const x of [-1, 1.5, 4]) dot(ctx, [x, -5.2], 0.6, BLACK);
      for (let bead = 0; bead < 8; bead++) {
        dot(ctx, around([0, 9], bead * 0.45, 8, 1.6), 2.2, BLACK);
      }
    },
    weapon(ctx) {
      line(ctx, [[-32, 0], [46, 0]], 3.2, tint("74 50 32"));
      for (const x of [-34, 41]) line(ctx, [[x, 0], [x + 6, 0]], 4.4, SAFFRON);
    },
  },
};

function turned(ctx, [x, y], angle, draw) {
  ctx.save();
  ctx.translate(x, y);
  ctx.rotate(angle);
  draw();
  ctx.restore();
}

/** Draws with the feet at the origin, facing east. `wind` is the phase of its fluttering. */
export function drawFigure(ctx, sectKey, colour, { joints, weaponAngle }, wind) {
  const sect = SECTS[sectKey];
  const side = tint(colour);
  const clothes = { ...sect, ...sect.clothes(side) };
  const { hip, neck, leadHand, rearHand, leadFoot, rearFoot } = joints;
  const shoulder = between(hip, neck, 0.86);
  const spine = angleOf(hip, neck);
  sect.behind?.(ctx, joints, side, wind);
  arm(ctx, shifted(shoulder, -4, 0), rearHand, clothes.sleeve, sect.sleeveDrop, wind);
  leg(ctx, hip, rearFoot, CHARCOAL);
  leg(ctx, hip, leadFoot, BLACK);
  robe(ctx, joints, clothes, wind);
  turned(ctx, around(neck, spine, 9), (spine + TAU / 4) * 0.7, () => sect.head(ctx, side, wind));
  turned(ctx, leadHand, weaponAngle, () => sect.weapon(ctx, side));
  arm(ctx, shifted(shoulder, 3, 0), leadHand, clothes.sleeve, sect.sleeveDrop, wind + 1);
}
