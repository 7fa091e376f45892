// Small pictures for outside the stage: a sect's figure, and a key to each skill's mark.

import { INK, SIDE_COLOURS, haze } from "./brush.js";
import { drawFigure } from "./figures.js";
import { SKILL_LOOKS } from "./skills.js";
import { STANCES } from "./stances.js";

function sheet(canvas, [width, height], scale) {
  [canvas.width, canvas.height] = [width * scale, height * scale];
  const ctx = canvas.getContext("2d");
  ctx.scale(scale, scale);
  ctx.lineCap = ctx.lineJoin = "round";
  return ctx;
}

function stand(ctx, at, sect, side, stance) {
  haze(ctx, at, 40, 0.2, INK, 0.3);
  ctx.save();
  ctx.translate(...at);
  drawFigure(ctx, sect, SIDE_COLOURS[side], STANCES[stance], 1);
  ctx.restore();
}

export function paintSect(canvas, sect, stance) {
  stand(sheet(canvas, [160, 120], 3), [74, 108], sect, "a", stance);
}

/** `width` is how wide it will be shown, in CSS pixels. */
export function paintSkill(canvas, sect, skill, side, width) {
  const ctx = sheet(canvas, [350, 270], (Math.max(2, devicePixelRatio) * width) / 350);
  const { layer, paint, strike } = SKILL_LOOKS[skill];
  const onSelf = ["sit", "pray", "spread"].includes(strike) && skill !== "baoyu_lihua";
  const [from, to] = [[onSelf ? 170 : 62, 200], [220, 200]];
  const scene = { from, to, grown: 1, colour: SIDE_COLOURS[side], radius: 1, seed: 3 };
  if (layer === "under") paint(ctx, scene);
  stand(ctx, strike === "leap" ? to : from, sect, side, strike);
  if (layer === "over") paint(ctx, scene);
  return canvas;
}
