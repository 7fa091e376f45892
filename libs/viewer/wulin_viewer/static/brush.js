// Ink on paper. Every wobble comes from a seed, so a frame looks the same each time it is drawn.

export const INK = "28 26 25";
export const PAPER = "243 236 219";
export const WHITE = "253 250 241";
export const RED = "186 48 34";
export const BLUE = "32 84 134";
export const GOLD = "196 138 22";
export const JADE = "52 112 78";
export const TEAL = "52 122 138";
export const VIOLET = "104 66 132";
export const SIDE_COLOURS = { a: RED, b: BLUE };
export const SERIF = getComputedStyle(document.documentElement).getPropertyValue("--serif");
export const TAU = Math.PI * 2;

export const tint = (colour, alpha = 1) => `rgb(${colour} / ${alpha})`;
export const clamp = (value, low = 0, high = 1) => Math.min(high, Math.max(low, value));
export const mix = (from, to, share) => from + (to - from) * share;
export const between = (p, q, share) => [mix(p[0], q[0], share), mix(p[1], q[1], share)];
export const shifted = ([x, y], dx, dy) => [x + dx, y + dy];
export const ease = (share) => clamp(share) ** 2 * (3 - 2 * clamp(share));
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The point at `radius` from a centre. A `squash` below 1 lays the circle on the ground. */
export const around = ([x, y], angle, radius, squash = 1) => [
  x + Math.cos(angle) * radius,
  y + Math.sin(angle) * radius * squash,
];

export const arc = (centre, radius, from, to, squash = 1) =>
  times(11, (step) => around(centre, mix(from, to, step / 10), radius, squash));

/** A number from 0 to 1 that depends only on `seed`. */
export function chance(seed) {
  const scattered = Math.sin(seed * 127.1 + 311.7) * 43758.5453;
  return scattered - Math.floor(scattered);
}

/** Gives a function that returns the next number between its two arguments. */
export function dice(seed) {
  let rolls = 0;
  return (low, high) => mix(low, high, chance(seed * 7.31 + rolls++));
}

export function noise(at) {
  return mix(chance(Math.floor(at)), chance(Math.floor(at) + 1), ease(at - Math.floor(at)));
}

/** A Catmull-Rom spline through the points. */
function smooth(points) {
  const last = points.length - 1;
  const steps = Math.ceil(24 / last);
  return times(last * steps + 1, (sample) => {
    const index = Math.min(last - 1, Math.floor(sample / steps));
    const t = sample / steps - index;
    const [p, q, r, s] = [-1, 0, 1, 2].map((offset) => points[clamp(index + offset, 0, last)]);
    return [0, 1].map((axis) => {
      const bend = 2 * p[axis] - 5 * q[axis] + 4 * r[axis] - s[axis];
      const twist = 3 * (q[axis] - r[axis]) + s[axis] - p[axis];
      return q[axis] + 0.5 * t * (r[axis] - p[axis] + t * (bend + t * twist));
    });
  });
}

/** How hard the brush is pressed along a stroke. */
export const PRESSURE = {
  leaf: (along) => Math.sin(Math.PI * along) ** 0.7,
  nail: (along) => Math.min(1, 0.5 + along * 8) * (1 - along) ** 0.6,
  comet: (along) => Math.sin(Math.PI * along ** 2.2) ** 0.7,
  limb: (along) => 1 - along * 0.5,
  even: () => 1,
};

/** Gives a function that returns the point `across` (-1 to 1) the stroke at a sample. */
function ribs(spine, width, pressure, seed) {
  const last = spine.length - 1;
  return (index, across) => {
    const [before, after] = [spine[Math.max(0, index - 1)], spine[Math.min(last, index + 1)]];
    const normal = Math.atan2(after[1] - before[1], after[0] - before[0]) + TAU / 4;
    const swell = 0.75 + 0.5 * noise(seed + index * 0.35 + across * 9);
    return around(spine[index], normal, (across * width * pressure(index / last) * swell) / 2);
  };
}

export function trace(ctx, points) {
  ctx.beginPath();
  for (const [x, y] of points) ctx.lineTo(x, y);
}

export function polygon(ctx, points, paint) {
  trace(ctx, points);
  ctx.fillStyle = paint;
  ctx.fill();
}

/** A filled shape with a rounded outline. */
export function shape(ctx, points, paint) {
  polygon(ctx, smooth([...points, points[0]]), paint);
}

/** One stroke of a wet brush. */
export function stroke(ctx, points, width, paint, pressure = PRESSURE.leaf, seed = 0) {
  const spine = smooth(points);
  const rib = ribs(spine, width, pressure, seed);
  const edge = (across) => spine.map((_, index) => rib(index, across));
  polygon(ctx, [...edge(1), ...edge(-1).reverse()], paint);
}

/** One stroke of a dry brush: the bristles part, and the paper shows between them. */
export function sweep(ctx, points, width, colour, pressure = PRESSURE.comet, seed = 0) {
  stroke(ctx, points, width * 0.9, tint(colour, 0.3), pressure, seed);
  const spine = smooth(points);
  const rib = ribs(spine, width, pressure, seed);
  const roll = dice(seed);
  const bristles = Math.ceil(clamp(width / 1.6, 3, 16));
  for (let bristle = 0; bristle < bristles; bristle++) {
    const across = mix(-1, 1, bristle / (bristles - 1));
    const [first, last] = [roll(0, 0.4), roll(0.8, 1.1)].map((share) => share * spine.length);
    trace(ctx, spine.map((_, index) => rib(index, across)).slice(first, last));
    ctx.lineWidth = (width / bristles) * roll(0.4, 1.5);
    ctx.strokeStyle = tint(colour, roll(0.5, 0.95));
    ctx.stroke();
  }
}

export function line(ctx, points, width, paint, dashes = []) {
  trace(ctx, points);
  ctx.setLineDash(dashes);
  ctx.lineWidth = width;
  ctx.strokeStyle = paint;
  ctx.stroke();
  ctx.setLineDash([]);
}

export function dot(ctx, [x, y], radius, paint, squash = 1) {
  ctx.beginPath();
  ctx.ellipse(x, y, radius, radius * squash, 0, 0, TAU);
  ctx.fillStyle = paint;
  ctx.fill();
}

/** Thin ink in layers, each with an edge of its own, as when it bleeds into wet paper. */
export function wash(ctx, centre, radius, squash, colour, alpha, seed = 0, layers = 4) {
  const roll = dice(seed);
  for (let layer = 0; layer < layers; layer++) {
    const size = radius * (1 - (0.4 * layer) / layers);
    const edge = times(11, (i) => around(centre, (i / 11) * TAU, size * roll(0.8, 1.15), squash));
    shape(ctx, edge, tint(colour, alpha / layers));
  }
}

/** A patch of colour with no edge at all. */
export function haze(ctx, [x, y], radius, squash, colour, alpha) {
  const glow = ctx.createRadialGradient(0, 0, 0, 0, 0, radius);
  glow.addColorStop(0, tint(colour, alpha));
  glow.addColorStop(0.45, tint(colour, alpha * 0.65));
  glow.addColorStop(1, tint(colour, 0));
  ctx.save();
  ctx.transform(1, 0, 0, squash, x, y);
  dot(ctx, [0, 0], radius, glow);
  ctx.restore();
}

export function fading(ctx, fromY, toY, colour, fromAlpha, toAlpha) {
  const gradient = ctx.createLinearGradient(0, fromY, 0, toY);
  gradient.addColorStop(0, tint(colour, fromAlpha));
  gradient.addColorStop(1, tint(colour, toAlpha));
  return gradient;
}

export function splatter(ctx, centre, radius, count, paint, seed, squash = 1) {
  const roll = dice(seed);
  for (let drop = 0; drop < count; drop++) {
    const far = roll(0.15, 1);
    const size = roll(0.6, 4.2) * (1.2 - far);
    dot(ctx, around(centre, roll(0, TAU), far * radius, squash), size, paint, roll(0.7, 1));
  }
}

/** Centred text with a rim of paper, so that it reads on any ground. */
export function inscribe(ctx, text, [x, y], size, paint, rim = tint(WHITE)) {
  ctx.font = `700 ${size}px ${SERIF}`;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  ctx.lineWidth = 4 + size / 7;
  ctx.strokeStyle = rim;
  ctx.strokeText(text, x, y);
  ctx.fillStyle = paint;
  ctx.fillText(text, x, y);
}

/** The lines in which `inscribe` can write the text within `width`. A long word is broken. */
export function wrap(ctx, text, size, width) {
  ctx.font = `700 ${size}px ${SERIF}`;
  const fits = (piece) => ctx.measureText(piece).width <= width;
  const split = (whole, granularity) =>
    Array.from(new Intl.Segmenter(undefined, { granularity }).segment(whole), ({ segment }) => segment);
  const lines = [""];
  for (const word of split(text, "word")) {
    for (const piece of fits(word) ? [word] : split(word, "grapheme")) {
      if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
      else lines.push(piece);
    }
  }
  return lines;
}

/** A square seal with its characters in one column. */
export function seal(ctx, [x, y], size, characters) {
  const height = size * (0.18 + 0.82 * characters.length);
  const roll = dice(size);
  const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([i, j]) => [
    x + (i * size) / 2,
    y + (j * height) / 2,
  ]);
  const edge = corners.flatMap((corner, index) =>
    times(8, (step) => between(corner, corners[(index + 1) % 4], (step + 0.5) / 8)),
  );
  const worn = edge.map((point) => around(point, roll(0, TAU), size / 70));
  polygon(ctx, worn, tint(RED, 0.94));
  [...characters].forEach((character, row) => {
    const at = [x, y - height / 2 + size * (0.52 + 0.82 * row)];
    inscribe(ctx, character, at, size * 0.74, tint(PAPER), tint(RED, 0));
  });
  for (let fleck = 0; fleck < 40; fleck++) {
    const at = [x + roll(-0.5, 0.5) * size, y + roll(-0.5, 0.5) * height];
    dot(ctx, at, (roll(0.2, 1) * size) / 60, tint(PAPER, 0.55));
  }
}
