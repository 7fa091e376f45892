// sect: chunyang
//
// A Chunyang elder has no list of rules. It puts a price in HP on every step and cast, and takes
// the best. It roots an enemy when it can pay for the finisher, holds the finisher while the enemy
// has an answer, and leaps out of marked ground.

// In HP. They were found by playing many matches against the masters.
const PRICES = {
  // Costs of a cast: each qi, and each frame that it keeps us busy. Then the gain of a rest.
  qi: 1.6, frame: 4.5, rest: 0,
  // The gain of standing on a spring, and costs of water and of each cell from the centre.
  spring: 1, water: 4.9, offCentre: 0.4,
  // With our strike ready: the gain of having the enemy in reach, the same while it is busy, and
  // the cost of each cell short.
  inOurReach: 3.6, opening: 14, tooFar: 2.9,
  // With our strike not ready: the costs of each cell too far to get back in time, and of being in
  // sight.
  drift: 1.5, seenWhileCooling: 0.9,
  // Costs of being near an enemy with a shorter reach, and far from one with a longer reach.
  crowded: 8, outranged: 2.1,
  // Costs of being in reach of its strike as we become free, or before, and of being caught by its
  // heavy blow.
  inTheirReach: 9, struck: 13, punished: 76,
  // Gains of stepping away from a strike that comes now: an instant one, and a thrown one.
  sidestep: 13, hide: 29,
  // Costs of casting at an enemy that can step out of range, or that can answer our heavy blow.
  slipsAway: 15, answered: 93,
  // Costs of what its skills do to us besides damage.
  rooted: 10, poisoned: 118, slowed: 14, stunned: 17, pulled: 35,
  // What SKILLS adds to each skill's damage, or takes from it.
  strike: 6, root: 5, rootToFinish: 71, rootAnswered: 7, finisher: 13, guard: 12, leap: 8,
};

const SKILLS = {
  sanhuan_taoyue: (fight) => ({ worth: expectedDamage(fight, "sanhuan_taoyue") + PRICES.strike }),
  qixing_gongrui(fight) {
    if (guardedIn(fight.enemy, 2)) return null;
    let worth = expectedDamage(fight, "qixing_gongrui") + PRICES.root;
    if (canFollow(fight, "qixing_gongrui", "renjian_heyi")) worth += PRICES.rootToFinish;
    return { worth: hasAnswer(fight, 2) ? worth - PRICES.rootAnswered : worth };
  },
  renjian_heyi: (fight) => ({ worth: expectedDamage(fight, "renjian_heyi") + PRICES.finisher }),
  // A guard is short, so it waits for the last moment.
  zuowang_wuwo: ({ threat }) => threat?.framesLeft <= 1 && { guards: true, worth: -PRICES.guard },
  tiyun_zong: (fight) => leapAway(fight, 3),
};

// A leap goes straight away from the enemy, and sheds poison and slowness.
function leapAway(fight, length) {
  const { me, there, map } = fight;
  let cell = fight.here;
  for (let i = 0; i < length; i++) {
    const [dx, dy] = [Math.sign(cell.x - there.x), Math.sign(cell.y - there.y)];
    const next = cellAt(map, { x: cell.x + dx, y: cell.y + dy });
    if (next.terrain === "wall" || raisedWallAt(map, next)) break;
    cell = next;
  }
  const cured = 4 * (me.character.statuses.poisoned ?? 0) + (me.character.statuses.slowed ?? 0);
  return { cell, worth: cured - PRICES.leap };
}

// ---- Footwork: the same in every elder. ----

// Lists every step and cast, prices each, and takes the best.
function onIdle(me, enemy, game) {
  const fight = survey(me, enemy, game);
  let best = null;
  for (const option of [...steps(fight), ...casts(fight)]) {
    // A little noise breaks ties, so that no direction is a habit.
    option.worth += Math.random() * 0.2 - danger(fight, option) - badPosition(fight, option);
    if (!best || option.worth > best.worth) best = option;
  }
  if (best.skill) me.cast(best.skill);
  else if (best.direction) me.move(best.direction);
  else me.wait();
}

// An option leaves us on `cell`, and free again after `frames`. `seen` says whether the enemy
// could aim at us there.
function optionOf(fight, cell, frames, worth, skill, direction) {
  const distance = chebyshev(cell, fight.there);
  const seen = distance <= LONGEST_RANGE && inSight(fight.map, cell, fight.there);
  return { cell, frames, worth, skill, direction, distance, seen, guards: false, breaks: false };
}

function steps(fight) {
  const { me, here, there, map } = fight;
  const options = [optionOf(fight, here, 1, me.character.qi < 95 ? PRICES.rest : 0, null, null)];
  if (me.character.statuses.rooted) return options;
  for (const { direction, cell } of neighbours(map, here)) {
    if (cell === there || raisedWallAt(map, cell)) continue;
    options.push(optionOf(fight, cell, stepFrames(me, cell), 0, null, direction));
  }
  return options;
}

// Each function in SKILLS returns nothing, or a plan: its `worth`, and perhaps the `cell` where it
// ends, that it `guards` us, or that it `breaks` the enemy's wind-up.
function casts(fight) {
  const { me, here, there, distance, map, threat } = fight;
  const options = [];
  for (const id in SKILLS) {
    const skill = me.skills[id];
    if (!skill.ready) continue;
    const aimed = skill.aim !== "self";
    if (aimed && (distance > skill.range || !inSight(map, here, there, id === "lie_shi"))) continue;
    const plan = SKILLS[id](fight);
    if (!plan) continue;
    const broken = threat?.breaks && threat.framesLeft <= skill.windup && skill.damage > 0;
    // Qi is dearer when we have little.
    const price = skill.cost * PRICES.qi * (1.5 - me.character.qi / 100);
    const frames = skill.windup + 1 + skill.recovery;
    const worth = plan.worth * (broken ? 0.3 : 1) - price - (frames - 1) * PRICES.frame;
    const option = optionOf(fight, plan.cell ?? here, frames, worth, id, null);
    option.guards = !!plan.guards;
    option.breaks = !!plan.breaks;
    options.push(option);
  }
  return options;
}

// What the enemy can do to us before we choose again.
function danger(fight, option) {
  const { me, threat, theirStrike, theirBlow } = fight;
  const { cell, frames, distance, seen } = option;
  let loss = 0;
  if (threat && !option.breaks) {
    const harm = option.guards ? 0.4 * threat.damage : threat.damage + threat.aftermath;
    loss += harm * chanceOfBeingHit(fight, option);
  }
  const inReach = seen && distance <= theirStrike.range;
  // Its basic strike comes now whatever we do, or else when it is ready and we are in reach.
  if (fight.theirStrikeIn === 0 && fight.seen && fight.distance <= theirStrike.range) {
    if (!inReach) loss -= theirStrike.windup ? PRICES.hide : PRICES.sidestep;
  } else if (inReach && fight.theirStrikeIn <= frames) {
    loss += fight.theirStrikeIn < frames ? PRICES.struck : PRICES.inTheirReach;
  }
  // While we are busy, the enemy may begin a heavy blow that we cannot walk out of.
  if (seen && distance <= theirBlow.range && fight.theirBlowIn <= frames) {
    const start = Math.max(1, fight.theirBlowIn);
    const stuck = Math.max(frames, me.character.statuses.rooted ?? 0, start + 1) - start;
    const leavesIn = stuck + theirBlow.radius * stepFrames(me, cell);
    loss += PRICES.punished * odds(theirBlow.windup, leavesIn);
  }
  return loss;
}

function chanceOfBeingHit(fight, option) {
  const { me, here, there, map, threat } = fight;
  const { cell, frames } = option;
  const covers = (spot) =>
    chebyshev(spot, threat.centre) <= threat.radius &&
    (threat.aim === "ground" || inSight(map, spot, there, threat.id === "lie_shi"));
  if (threat.framesLeft === 0) return (covers(here) + covers(cell)) / 2;
  if (!covers(cell)) return 0;
  const firstStep = Math.max(frames, me.character.statuses.rooted ?? 0);
  const walk = framesToLeave(map, me, cell, threat.centre, threat.radius);
  return odds(threat.framesLeft, firstStep + walk);
}

// What else is wrong with standing there. We want to be in reach just as our strike is ready.
function badPosition(fight, { cell, frames, distance, seen }) {
  const { there, map, myStrike } = fight;
  const gap = fight.walledOff ? walkingDistance(map, cell, there) : distance;
  const readyIn = myStrike.cooldown - frames;
  const inReach = seen && distance <= myStrike.range;
  let price = 0;
  if (readyIn <= 0) {
    price += PRICES.tooFar * Math.max(0, gap - (seen ? myStrike.range : 1));
    if (inReach) price -= fight.theirFreeIn > frames ? PRICES.opening : PRICES.inOurReach;
  } else {
    price += PRICES.drift * Math.max(0, gap - myStrike.range - readyIn);
    if (seen) price += PRICES.seenWhileCooling;
  }
  if (fight.theirStrike.range < myStrike.range) price += PRICES.crowded / distance;
  else if (fight.theirStrike.range > myStrike.range) price += PRICES.outranged * gap;
  const fromCentre = chebyshev(cell, map.centre);
  price += PRICES.offCentre * fromCentre + 8 * Math.max(0, fromCentre - map.clearRadius);
  if (cell.terrain === "spring") price -= PRICES.spring;
  if (cell.terrain === "water") price += PRICES.water;
  return price;
}

// ---- Reading the enemy

const LONGEST_RANGE = 6;
// What a skill does besides its damage, by the name of its price.
const AFTERMATH = {
  qixing_gongrui: "rooted", shigu_ding: "poisoned", menghu_xiashan: "slowed",
  tianluo_diwang: "slowed", shizi_hou: "stunned", qinlong_shou: "pulled",
};
// The skills that guard against a wind-up, leap out of it, or break it.
const ANSWERS = [
  "zuowang_wuwo", "jinzhong_zhao", "tiyun_zong", "yanzi_fanshen", "shizi_hou", "daoqi_qiang",
];
const HEAVY_BLOWS = {
  chunyang: "renjian_heyi", badao: "kai_shan", tangmen: "baoyu_lihua", shaolin: "weituo_chu",
};

function survey(me, enemy, game) {
  const { map } = game;
  const here = cellAt(map, me.character.position);
  const there = cellAt(map, enemy.character.position);
  const theirStrike = Object.values(enemy.skills)[0];
  const theirBlow = enemy.skills[HEAVY_BLOWS[enemy.character.sect]];
  return {
    me, enemy, map, here, there, theirStrike, theirBlow,
    distance: chebyshev(here, there),
    seen: inSight(map, here, there),
    walledOff: lineBetween(map, here, there).some((cell) => cell.terrain === "wall"),
    myStrike: Object.values(me.skills)[0],
    theirFreeIn: enemy.character.busy,
    theirStrikeIn: castsIn(enemy, theirStrike),
    theirBlowIn: castsIn(enemy, theirBlow),
    threat: incoming(me, enemy, there),
  };
}

// The enemy's wind-up, as an area and what it would do to us.
function incoming(me, enemy, there) {
  const { windup } = enemy.character;
  if (!windup) return null;
  const { skill: id, framesLeft } = windup;
  const { aim, range, radius, damage } = enemy.skills[id];
  const guarded = guardedIn(me, framesLeft);
  const aftermath = guarded ? null : AFTERMATH[id];
  return {
    id, aim, framesLeft,
    centre: aim === "ground" ? windup.target : there,
    radius: aim === "ground" ? radius : range,
    damage: damageTo(me, id, damage, framesLeft),
    aftermath: aftermath ? PRICES[aftermath] : 0,
    breaks: aftermath === "stunned" || aftermath === "pulled",
  };
}

// The frames until a fighter can cast a skill, if it spends no qi meanwhile.
function castsIn({ character }, { cooldown, cost }) {
  return Math.max(character.busy, cooldown, cost - character.qi);
}

const guardedIn = (fighter, frames) => (fighter.character.statuses.guarded ?? 0) > frames;

function hasAnswer({ enemy }, frames) {
  return ANSWERS.some((id) => enemy.skills[id] && castsIn(enemy, enemy.skills[id]) <= frames);
}

// Whether we could cast `second` as soon as `first` has landed.
function canFollow({ me }, first, second) {
  const [a, b] = [me.skills[first], me.skills[second]];
  return b.cooldown <= a.windup + 2 && me.character.qi + a.windup + 1 >= a.cost + b.cost;
}

function damageTo(fighter, id, damage, frames) {
  const { hp, maxHp, statuses } = fighter.character;
  if (id === "renjian_heyi" && hp < 0.35 * maxHp) damage *= 1.5;
  if (statuses.exposed > frames) damage *= 1.3;
  return guardedIn(fighter, frames) ? 0.4 * damage : damage;
}

// The damage that we expect from a cast now, against an enemy that runs as well as it can.
function expectedDamage(fight, id) {
  const { me, enemy, there, distance, map } = fight;
  const { aim, range, radius, windup, damage } = me.skills[id];
  const { busy, statuses } = enemy.character;
  const full = damageTo(enemy, id, damage, windup);
  const held = Math.max(busy, statuses.rooted ?? 0);
  if (aim !== "ground") {
    const mayLeave = held + (range - distance) * stepFrames(enemy, there) <= windup;
    return distance > range ? 0 : mayLeave ? full - PRICES.slipsAway : full;
  }
  // An enemy that is about to strike is held by its own recovery.
  const striking = fight.theirStrikeIn === 0 && distance <= fight.theirStrike.range;
  const firstStep = Math.max(striking ? 2 : 1, held);
  const chance = odds(windup, firstStep + framesToLeave(map, enemy, there, there, radius));
  return chance * (hasAnswer(fight, windup) && damage >= 100 ? full - PRICES.answered : full);
}

// The chance that a skill lands before the step that would escape it. A coin decides a tie.
const odds = (landsIn, leavesIn) => (landsIn < leavesIn ? 1 : landsIn === leavesIn ? 0.5 : 0);

// ---- The ground. It never changes, so what we learn of it is kept for the match.

const STEPS = [
  ["north", 0, -1], ["northeast", 1, -1], ["east", 1, 0], ["southeast", 1, 1],
  ["south", 0, 1], ["southwest", -1, 1], ["west", -1, 0], ["northwest", -1, -1],
];

// There is one object for each cell, so cells can be compared with ===.
const cells = [];
function cellAt(map, { x, y }) {
  const index = y * map.width + x;
  cells[index] ??= { x, y, terrain: map.terrain[y][x], lines: new Map(), next: null, walk: null };
  return cells[index];
}

function neighbours(map, from) {
  from.next ??= STEPS.flatMap(([direction, dx, dy]) => {
    const cell = cellAt(map, { x: from.x + dx, y: from.y + dy });
    return cell.terrain === "wall" ? [] : [{ direction, cell }];
  });
  return from.next;
}

// The cells strictly between two. A line that runs exactly between two cells touches both.
function lineBetween(map, p, q) {
  if (!p.lines.has(q)) {
    const line = [];
    for (let step = 1, length = chebyshev(p, q); step < length; step++) {
      const x = p.x + ((q.x - p.x) * step) / length;
      const y = p.y + ((q.y - p.y) * step) / length;
      line.push(cellAt(map, { x: Math.round(x), y: Math.round(y) }));
      if (x % 1 === 0.5 || y % 1 === 0.5) {
        line.push(cellAt(map, { x: Math.ceil(x - 0.5), y: Math.ceil(y - 0.5) }));
      }
    }
    p.lines.set(q, line);
  }
  return p.lines.get(q);
}

function inSight(map, p, q, piercing) {
  for (const cell of lineBetween(map, p, q)) {
    if (cell.terrain === "wall" || cell.terrain === "bamboo") return false;
    if (!piercing && raisedWallAt(map, cell)) return false;
  }
  return true;
}

function raisedWallAt({ walls }, { x, y }) {
  return walls.length > 0 && walls.some((wall) => wall.x === x && wall.y === y);
}

function stepFrames({ character }, cell) {
  return (cell.terrain === "water" ? 3 : 1) + (character.statuses.slowed ? 1 : 0);
}

// The frames before a fighter can take the step that leaves an area.
function framesToLeave(map, fighter, from, centre, radius) {
  const out = chebyshev(from, centre);
  if (radius - out > 2) return Infinity; // No wind-up leaves time for so long a walk.
  const quickest = (radius - out) * (fighter.character.statuses.slowed ? 2 : 1);
  let least = Infinity;
  for (const { cell } of neighbours(map, from)) {
    if (chebyshev(cell, centre) <= out || raisedWallAt(map, cell)) continue;
    if (out === radius) return 0;
    const rest = framesToLeave(map, fighter, cell, centre, radius);
    least = Math.min(least, stepFrames(fighter, cell) + rest);
    if (least === quickest) break;
  }
  return least;
}

// A breadth-first search from `goal`, which goes only as far as it is asked to.
function walkingDistance(map, from, goal) {
  const walk = (goal.walk ??= { steps: new Map([[goal, 0]]), queue: [goal] });
  while (!walk.steps.has(from)) {
    const next = walk.queue.shift();
    for (const { cell } of neighbours(map, next)) {
      if (walk.steps.has(cell)) continue;
      walk.steps.set(cell, walk.steps.get(next) + 1);
      walk.queue.push(cell);
    }
  }
  return walk.steps.get(from);
}
