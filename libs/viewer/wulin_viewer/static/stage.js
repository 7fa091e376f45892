// Paints one moment of a match. The picture depends on the clock alone, so scrubbing is exact.

import {
  INK, PAPER, PRESSURE, SIDE_COLOURS, arc, clamp, ease, haze, inscribe, mix, seal, shifted,
  splatter, stroke, times, tint, wash, wrap,
} from "./brush.js";
import { drawFigure } from "./figures.js";
import { paintGrain, paintLandscape, paintPaper } from "./landscape.js";
import { CHEST, sheetSize, spot } from "./plane.js";
import {
  STATUS_SIGNS, drawBanner, drawCross, drawGathering, drawMist, drawRaisedWall, drawThreat,
} from "./signs.js";
import { SKILL_LOOKS } from "./skills.js";
import { paintFlatTerrain, standingTerrain } from "./terrain.js";
import { LINGER_FRAMES, OTHER, SIDES } from "./timeline.js";

const FIGURE_SCALE = 1.16;
const CACHE_SCALE = 2;
const GRAIN_SIZE = [140, 140];
const SPRITE = { corner: [-56, -112], size: [112, 144] };
// A close-up comes no nearer than this, where the whole sheet fitting the canvas is 1.
const CLOSEST_ZOOM = { narrow: 2.4, wide: 1.7 };
const NARROW_PX = 560;

const fade = (age) => 1 - ease((age - 1.6) / (LINGER_FRAMES - 2));

function painted([width, height], paint) {
  const canvas = new OffscreenCanvas(width * CACHE_SCALE, height * CACHE_SCALE);
  const ctx = canvas.getContext("2d");
  ctx.scale(CACHE_SCALE, CACHE_SCALE);
  paint(ctx);
  return canvas;
}

export class Stage {
  #close;

  constructor(canvas, timeline, wording) {
    Object.assign(this, { canvas, timeline, wording, ctx: canvas.getContext("2d") });
    const { map, happenings } = timeline.replay;
    this.size = sheetSize(map);
    this.hits = happenings.filter(({ kind }) => kind === "hit");
    this.walls = happenings.filter(({ kind }) => kind === "wall");
    this.backdrop = painted(this.size, (ctx) => {
      paintPaper(ctx, this.size);
      paintLandscape(ctx, this.size, map.key);
      paintFlatTerrain(ctx, map);
    });
    const grain = painted(GRAIN_SIZE, (ctx) => paintGrain(ctx, GRAIN_SIZE));
    this.grain = this.ctx.createPattern(grain, "repeat");
    this.grain.setTransform(new DOMMatrix().scale(1 / CACHE_SCALE));
    this.standing = standingTerrain(map).map(({ at, paint }) => ({
      at,
      sprite: painted(SPRITE.size, (ctx) => {
        ctx.translate(-at[0] - SPRITE.corner[0], -at[1] - SPRITE.corner[1]);
        paint(ctx);
      }),
    }));
  }

  /** Whether the camera follows the fight. Until the reader chooses, it does on a small screen. */
  get close() {
    return this.#close ?? this.canvas.clientWidth < NARROW_PX;
  }

  set close(close) {
    this.#close = close;
  }

  draw(clock) {
    const { ctx, timeline } = this;
    const fighters = SIDES.map((side) => timeline.fighter(side, clock));
    if (!this.#frameShot(clock)) return;
    ctx.lineCap = ctx.lineJoin = "round";
    ctx.drawImage(this.backdrop, 0, 0, ...this.size);
    this.#drawStains(clock);
    this.#drawMist(clock);
    for (const { side, windup } of fighters) {
      if (windup) drawThreat(ctx, windup, SIDE_COLOURS[side]);
    }
    this.#drawSkills("under", clock);
    this.#drawStanding(fighters, clock);
    this.#drawSkills("over", clock);
    ctx.fillStyle = this.grain;
    ctx.fillRect(0, 0, ...this.size);
    for (const each of timeline.recent(timeline.byFrame, clock)) this.#drawOutcome(each, clock);
    for (const fighter of fighters) this.#drawBanner(fighter, fighters, clock);
    this.#drawInscriptions(clock);
  }

  /** Sizes the canvas and points the camera. False while the canvas is not on show. */
  #frameShot(clock) {
    const { canvas, size } = this;
    const [wide, high] = [canvas.clientWidth, canvas.clientHeight];
    if (!wide || !high) return false;
    const density = Math.min(devicePixelRatio, 2);
    const pixels = [wide, high].map((length) => Math.round(length * density));
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) {
      [canvas.width, canvas.height] = pixels;
    }
    const { middle, span } = this.#action(clock);
    const whole = Math.min(wide / size[0], high / size[1]);
    const closest = whole * CLOSEST_ZOOM[wide < NARROW_PX ? "narrow" : "wide"];
    const fitting = Math.min(wide / (span[0] + 300), high / (span[1] + 290), closest);
    this.scale = this.close ? Math.max(whole, fitting) : whole;
    const seen = [wide / this.scale, high / this.scale];
    const corner = seen.map((length, axis) => {
      const slack = size[axis] - length;
      return slack < 0 ? slack / 2 : clamp(middle[axis] - length / 2, 0, slack);
    });
    this.shot = { corner, seen };
    const zoom = this.scale * density;
    this.ctx.reset();
    this.ctx.fillStyle = tint(PAPER);
    this.ctx.fillRect(0, 0, ...pixels);
    this.ctx.setTransform(zoom, 0, 0, zoom, -corner[0] * zoom, -corner[1] * zoom);
    return true;
  }

  /** Where the fighters are, averaged over the frames around now so that the camera glides. */
  #action(clock) {
    const pairs = times(13, (i) => SIDES.map((side) => this.timeline.place(side, clock + i - 6)));
    const mean = (measure) => pairs.reduce((sum, pair) => sum + measure(...pair), 0) / pairs.length;
    return {
      middle: [0, 1].map((axis) => mean((p, q) => (p[axis] + q[axis]) / 2) - axis * 70),
      span: [0, 1].map((axis) => mean((p, q) => Math.abs(p[axis] - q[axis]))),
    };
  }

  /** Text keeps its size on the screen as the picture shrinks. */
  #textSize(size) {
    return size * Math.max(1, 0.78 / this.scale);
  }

  #faded(alpha, draw) {
    this.ctx.save();
    this.ctx.globalAlpha = alpha;
    draw(this.ctx);
    this.ctx.restore();
  }

  /** Every blow leaves ink on the ground, so the paper ends as a record of the fight. */
  #drawStains(clock) {
    for (const { frame, side, target, damage = 0 } of this.hits) {
      if (frame + 1 > clock) break;
      const [at, colour] = [spot(target), SIDE_COLOURS[OTHER[side]]];
      if (damage > 70) wash(this.ctx, at, damage / 4, 0.5, INK, 0.12, frame, 2);
      splatter(this.ctx, at, 26 + damage / 3, 3 + damage / 14, tint(colour, 0.26), frame, 0.55);
    }
  }

  #drawMist(clock) {
    const { timeline } = this;
    const radius = timeline.state(Math.ceil(clock)).clear_radius;
    if (radius === timeline.state(0).clear_radius) return;
    drawMist(this.ctx, this.size, spot(timeline.replay.map.centre), radius, clock);
  }

  /** From north to south, so that the nearer hides the further. */
  #drawStanding(fighters, clock) {
    const hides = ([x, y]) =>
      fighters.some(({ at }) => Math.abs(at[0] - x) < 50 && y >= at[1] && y - at[1] < 70);
    const scenery = this.standing.map(({ at, sprite }) => ({
      at,
      alpha: hides(at) ? 0.5 : 1,
      draw: (ctx) => ctx.drawImage(sprite, ...shifted(at, ...SPRITE.corner), ...SPRITE.size),
    }));
    const walls = (this.timeline.state(Math.ceil(clock)).walls ?? []).map((cell) => {
      const { side, frame } = this.walls.findLast(
        (wall) => wall.frame < clock && wall.cells?.some((each) => `${each}` === `${cell}`),
      );
      const at = spot(cell);
      const draw = (ctx) => drawRaisedWall(ctx, at, SIDE_COLOURS[side], ease(clock - frame), clock);
      return { at, alpha: hides(at) ? 0.6 : 1, draw };
    });
    const figures = fighters.map((fighter) => ({
      at: fighter.at,
      alpha: 1,
      draw: (ctx) => this.#drawFighter(ctx, fighter, clock),
    }));
    const inOrder = [...scenery, ...walls, ...figures].sort((p, q) => p.at[1] - q.at[1]);
    for (const { alpha, draw } of inOrder) this.#faded(alpha, draw);
  }

  #drawFighter(ctx, { side, at, lift, facing, stance, statuses, windup }, clock) {
    const [colour, sect] = [SIDE_COLOURS[side], this.timeline.replay[side].key];
    haze(ctx, at, 36, 0.3, INK, 0.35);
    stroke(ctx, arc(at, 29, -0.9, 4.6, 0.42), 4, tint(colour, 0.75), PRESSURE.nail);
    ctx.save();
    ctx.transform(facing * FIGURE_SCALE, 0, 0, FIGURE_SCALE, at[0], at[1] - lift);
    drawFigure(ctx, sect, colour, stance, clock * 0.9 + SIDES.indexOf(side) * 2);
    ctx.restore();
    if (windup) drawGathering(ctx, at, colour, clock);
    for (const status of statuses) STATUS_SIGNS[status](ctx, at, clock, sect);
  }

  #drawSkills(layer, clock) {
    for (const landing of this.timeline.recent(this.timeline.landings, clock)) {
      const { skill, side, age, frame } = landing;
      if (SKILL_LOOKS[skill].layer !== layer) continue;
      const look = { ...landing, grown: ease(0.15 + age), colour: SIDE_COLOURS[side], seed: frame };
      const alpha = fade(this.timeline.isBasic(side, skill) ? age * 1.6 : age);
      this.#faded(alpha, (ctx) => SKILL_LOOKS[skill].paint(ctx, look));
    }
  }

  /** Names the skill that is being wound up or has just landed, unless it is the basic strike. */
  #drawBanner({ side, at, windup }, fighters, clock) {
    const landings = this.timeline.recent(this.timeline.landings, clock);
    const named = [...landings.filter((each) => each.side === side), { ...windup, age: 0 }];
    const latest = named.findLast(({ skill }) => skill && !this.timeline.isBasic(side, skill));
    if (!latest) return;
    const other = fighters.find((fighter) => fighter.side !== side).at;
    const below = at[1] > other[1] || (at[1] === other[1] && side === "b");
    const place = shifted(at, 0, below ? 44 : -146);
    const { corner, seen } = this.shot;
    place[1] = clamp(place[1], corner[1] + 20, corner[1] + seen[1] - 20);
    const name = this.wording.name("skill", latest.skill);
    const bounds = [corner[0], corner[0] + seen[0]];
    this.#faded(ease((LINGER_FRAMES - latest.age - 0.3) / 0.7), (ctx) =>
      drawBanner(ctx, name, place, this.#textSize(17), SIDE_COLOURS[side], bounds),
    );
  }

  #drawOutcome({ kind, side, frame, age, target, damage = 0, reason }, clock) {
    const colour = SIDE_COLOURS[side];
    const at = this.timeline.place(side, frame + 1);
    if (kind === "hit") {
      const wound = shifted(spot(target), 0, -CHEST);
      const away = Math.sign(wound[0] - at[0]) || (side === "a" ? 1 : -1);
      const size = this.#textSize(clamp(20 + damage / 8, 0, 42));
      this.#faded(fade(damage > 70 ? age : age * 1.55) * ease(age * 2 - 0.6), (ctx) => {
        splatter(ctx, wound, (24 + damage / 3) * Math.sqrt(age), 6 + damage / 8, tint(INK), frame);
        const place = shifted(wound, away * (58 + size), -24 - age * 16);
        inscribe(ctx, `−${damage}`, place, size, tint(colour));
      });
    } else if (reason && frame === this.timeline.frameAt(clock) && age <= 1) {
      if (kind === "blocked" && target) drawCross(this.ctx, spot(target), colour);
      const place = shifted(at, 0, side === "a" ? -120 : 20);
      const why = this.wording.name("reason", reason);
      inscribe(this.ctx, why, place, this.#textSize(15), tint(colour));
    }
  }

  /** The painter's seal in the corner and, at the end, the verdict. */
  #drawInscriptions(clock) {
    const { ctx, timeline, wording } = this;
    const { corner, seen } = this.shot;
    const unit = seen[0] / this.size[0];
    seal(ctx, shifted(corner, seen[0] - 38 * unit, 52 * unit), 34 * unit, "武林");
    const stamped = ease((clock - timeline.lastFrame - 4) / 2.5);
    if (!stamped) return;
    const { winner, reason } = timeline.replay;
    const high = this.#action(clock).middle[1] - corner[1] > seen[1] * 0.46;
    const size = this.#textSize(1) * Math.min(1, seen[1] / 620);
    const linesAt = (height) => wrap(ctx, wording.verdict(), height, seen[0] * 0.92);
    const height = (linesAt(30 * size).length > 1 ? 21 : 30) * size;
    const [lines, pitch] = [linesAt(height), height * 1.2];
    const top = high ? seen[1] * 0.16 : seen[1] * 0.68 - (lines.length - 1) * pitch;
    const at = shifted(corner, seen[0] / 2, top);
    this.#faded(stamped, () => {
      haze(ctx, shifted(at, 0, 44 * size), 300 * size, 0.48, PAPER, 1);
      seal(ctx, at, Math.round(mix(150, 88, stamped) * size), winner ? "勝" : "和");
      lines.forEach((text, row) => {
        inscribe(ctx, text, shifted(at, 0, 76 * size + row * pitch), height, tint(INK));
      });
      const below = shifted(at, 0, 110 * size + (lines.length - 1) * pitch);
      inscribe(ctx, wording.name("reason", reason), below, 18 * size, tint(INK));
    });
  }
}
