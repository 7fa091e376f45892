// A small painting for each area of the site, made of the viewer's figures and landmarks.

import { BLUE, GOLD, INK, PAPER, PRESSURE, RED, arc, dot, haze, seal, sweep, tint } from "./brush.js";
import { drawFigure } from "./figures.js";
import { LANDMARKS, peak } from "./landscape.js";
import { STANCES } from "./stances.js";

const WIDTH = 360;

function figure(ctx, at, scale, facing, sect, colour, stance) {
  haze(ctx, at, 40 * scale, 0.2, INK, 0.3);
  ctx.save();
  ctx.translate(...at);
  ctx.scale(scale * facing, scale);
  drawFigure(ctx, sect, colour, STANCES[stance], 1);
  ctx.restore();
}

const FOREGROUNDS = {
  arena(ctx) {
    sweep(ctx, arc([170, 120], 82, -2.2, 0.3), 16, INK, PRESSURE.comet, 2);
    figure(ctx, [104, 190], 1.35, 1, "chunyang", RED, "ready");
    figure(ctx, [268, 190], 1.35, -1, "badao", BLUE, "ready");
  },
  story(ctx) {
    dot(ctx, [278, 54], 22, tint(RED, 0.6));
    LANDMARKS.ferry(ctx, [80, 208]);
  },
  playthroughs(ctx) {
    dot(ctx, [246, 84], 52, tint(GOLD, 0.28));
    LANDMARKS.huashan(ctx, [72, 204]);
    figure(ctx, [250, 192], 1.15, -1, "chunyang", BLUE, "ready");
  },
  tournaments(ctx) {
    LANDMARKS.temple(ctx, [180, 176]);
    figure(ctx, [84, 196], 0.85, 1, "shaolin", RED, "ready");
    figure(ctx, [278, 196], 0.85, -1, "tangmen", BLUE, "ready");
  },
  proof(ctx) {
    LANDMARKS.bamboo_grove(ctx, [70, 204]);
    seal(ctx, [282, 108], 62, "封印");
  },
};

export function paintArea(canvas, area) {
  const ctx = canvas.getContext("2d");
  ctx.scale(canvas.width / WIDTH, canvas.width / WIDTH);
  ctx.lineCap = ctx.lineJoin = "round";
  const seed = Object.keys(FOREGROUNDS).indexOf(area) * 17;
  peak(ctx, [70, 170], 120, 120, 0.25, seed + 1);
  peak(ctx, [300, 170], 120, 105, 0.25, seed + 2);
  peak(ctx, [190, 180], 100, area === "story" ? 170 : 90, area === "story" ? 0.5 : 0.2, seed + 3);
  haze(ctx, [180, 172], 220, 0.14, PAPER, 0.9);
  FOREGROUNDS[area](ctx);
}
