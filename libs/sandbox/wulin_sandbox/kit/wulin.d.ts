// The Wulin bot API. Times are in frames. Distances are in cells, and a diagonal counts as one.

type Sect = $sects;
type SkillId =
$skills;
type Status = $statuses;
type Terrain = $terrains;
type Direction =
$directions;

/** Counted from the north-west corner: north is y - 1, and east is x + 1. */
interface Point {
  x: number;
  y: number;
}

/** A skill on its way. */
interface Windup {
  skill: SkillId;
  /** At 0 it lands in this frame, before or after your step: that is a coin toss. */
  framesLeft: number;
  /** A skill aimed at the "ground" or at "self" hits within `radius` of this cell. */
  target: Point;
  radius: number;
}

interface Character {
  position: Point;
  hp: number;
  maxHp: number;
  qi: number;
  maxQi: number;
  sect: Sect;
  /** The frames left of each status that it is under. */
  statuses: Partial<Record<Status, number>>;
  /** Frames until it can act. Yours is always 0. */
  busy: number;
  /** Yours is always null. */
  windup: Windup | null;
}

interface Skill {
  /** Off cooldown and affordable. Range and line of sight are yours to check. */
  readonly ready: boolean;
  /** Frames until it can be cast again. */
  readonly cooldown: number;
  readonly cost: number;
  readonly range: number;
  /** "enemy" follows its victim, "ground" marks the victim's cell, "self" is around the caster. */
  readonly aim: "enemy" | "ground" | "self";
  readonly radius: number;
  /** Frames from the cast until it lands. */
  readonly windup: number;
  /** Frames after it lands in which the caster cannot act. */
  readonly recovery: number;
  /** Before the roll and any status. */
  readonly damage: number;
}

interface Enemy {
  character: Character;
  /** Only its own sect's: any other id gives undefined. */
  readonly skills: Record<SkillId, Skill>;
}

/** One call can queue up to $queue_limit actions. If it queues none, you idle for a frame. */
interface Me extends Enemy {
  /** Queue one step. It finds no path. */
  move(to: Direction): void;
  /** Queue a skill. If it cannot be cast when its turn comes, the frame is lost. */
  cast(id: SkillId): void;
  /** Queue one frame of rest, which brings extra qi. */
  wait(): void;
}

interface GameMap {
  width: number;
  height: number;
  /** As `terrain[y][x]`. It never changes. */
  terrain: readonly (readonly Terrain[])[];
  /** The cells of walls that skills have raised. */
  walls: (Point & { framesLeft: number })[];
  centre: Readonly<Point>;
  /** Mist hurts whoever is further than this from the centre. */
  clearRadius: number;
}

interface Game {
  /** From 0, and below $max_frames. */
  frame: number;
  map: GameMap;
}

/** The distance between two cells. */
declare function chebyshev(p: Point, q: Point): number;

interface Console {
  /** Only you are shown the output. */
  log(...values: any[]): void;
  info(...values: any[]): void;
  warn(...values: any[]): void;
  error(...values: any[]): void;
  debug(...values: any[]): void;
}
declare var console: Console;
