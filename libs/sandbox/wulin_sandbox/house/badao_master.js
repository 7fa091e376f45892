// sect: badao
//
// A Badao master fences at the tip of its long blade. It raises its wall to break a wind-up or to
// cut through, and saves the heavy blow for an enemy that cannot walk out of it.

function onIdle(me, enemy, game) {
  const fight = survey(me, enemy, game);
  if (!defend(fight) && !attack(fight)) keepRange(fight, fencingRange(fight, "po_feng"));
}

function defend(fight) {
  const { me, distance } = fight;
  const threat = incoming(fight);
  if (!threat) return false;
  // The wall throws back an enemy next to us, and hides us from a skill that needs sight.
  const hides = threat.aim === "enemy" && !["lie_shi", "feihuang_shi"].includes(threat.id);
  const wallInTime = me.skills.daoqi_qiang.ready && threat.framesLeft > 0;
  if (wallInTime && (distance === 1 || hides)) {
    me.cast("daoqi_qiang");
    return true;
  }
  if (threat.aim === "enemy") return false;
  if (canWalkOut(fight, threat)) {
    keepRange(fight, 2);
    return true;
  }
  // There is no way out, so get next to the enemy while there is time to throw it.
  if (!wallInTime || me.character.statuses.rooted) return false;
  if (distance === 2 && threat.framesLeft > pace(me.character)) {
    me.move("toward_enemy");
    return true;
  }
  return threat.framesLeft > 2 && tryCast(fight, "menghu_xiashan");
}

function attack(fight) {
  const { me, enemy, here, there, map } = fight;
  const { qi, statuses } = me.character;
  const { menghu_xiashan: pounce, kai_shan: blow, daoqi_qiang: wall, lie_shi: cut } = me.skills;
  const throughWall = crosses(here, there, (x, y) => raisedWallAt(map, x, y));
  if (throughWall && tryCast(fight, "lie_shi")) return true;
  if (tryCast(fight, "po_feng")) return true;
  if (guardedIn(enemy, 2)) return false;
  if (cannotEscape(fight, "kai_shan") && tryCast(fight, "kai_shan")) return true;
  if (qi >= wall.cost + cut.cost && cut.ready && tryCast(fight, "daoqi_qiang")) return true;
  const canFollowUp = qi >= pounce.cost + blow.cost && blow.cooldown <= 2;
  if (canFollowUp && !statuses.rooted && tryCast(fight, "menghu_xiashan")) return true;
  return qi >= 60 && tryCast(fight, "lie_shi");
}

// ---- Footwork: the same in every master. ----

// The frames that one step takes on dry ground.
const pace = (character) => (character.statuses.slowed ? 2 : 1);

// The enemy's wind-up together with its skill's numbers, if it would hit us where we stand.
function incoming({ enemy, here, distance }) {
  const windup = enemy.character.windup;
  if (!windup) return null;
  const skill = enemy.skills[windup.skill];
  const stepsOut =
    skill.aim === "enemy"
      ? skill.range + 1 - distance
      : windup.radius + 1 - chebyshev(here, windup.target);
  if (stepsOut <= 0) return null;
  const { aim, damage } = skill;
  return { id: windup.skill, framesLeft: windup.framesLeft, aim, damage, stepsOut };
}

// In the frame when a skill lands a coin decides who is first, so a tie is not safe.
function canWalkOut({ me }, threat) {
  const { character } = me;
  const lastStep = (character.statuses.rooted ?? 0) + (threat.stepsOut - 1) * pace(character);
  return lastStep < threat.framesLeft;
}

// Whether an area skill cast now would at worst leave it to the coin, however well the enemy runs.
function cannotEscape({ me, enemy }, id) {
  const { character } = enemy;
  const { windup, radius } = me.skills[id];
  const firstStep = Math.max(1, character.busy, character.statuses.rooted ?? 0);
  return firstStep + radius * pace(character) >= windup && !guardedIn(enemy, windup);
}

const guardedIn = (fighter, frames) => (fighter.character.statuses.guarded ?? 0) > frames;

// The walking distance from every cell to `goal`, by a breadth-first search. Walls never move, so
// each answer is kept for the rest of the match.
const searches = new Map();
function stepsTo(map, goal) {
  const start = goal.y * map.width + goal.x;
  if (!searches.has(start)) {
    const steps = new Map([[start, 0]]);
    for (const [index, count] of steps) {
      for (const [, dx, dy] of STEPS) {
        const x = (index % map.width) + dx;
        const y = Math.floor(index / map.width) + dy;
        const next = y * map.width + x;
        if (map.terrain[y][x] !== "wall" && !steps.has(next)) steps.set(next, count + 1);
      }
    }
    searches.set(start, steps);
  }
  return (cell) => searches.get(start).get(cell.y * map.width + cell.x);
}

// Takes the step that best keeps `range` cells from the enemy, clear of wind-ups and of the mist.
function keepRange(fight, range) {
  const { enemy, here, there, map } = fight;
  const windup = enemy.character.windup;
  const skill = windup && enemy.skills[windup.skill];
  const walledOff = crosses(here, there, (x, y) => map.terrain[y][x] === "wall");
  const gap = walledOff ? stepsTo(map, there) : (cell) => chebyshev(cell, there);
  const wanted = inSight(map, here, there) ? range : 1;

  function danger(cell) {
    if (!windup) return 0;
    if (skill.aim !== "enemy") {
      return 3 * Math.max(0, windup.radius + 1 - chebyshev(cell, windup.target));
    }
    const reached = chebyshev(cell, there) <= skill.range;
    return reached && inSight(map, cell, there, windup.skill === "lie_shi") ? 1.5 : 0;
  }

  stepToBest(fight, (cell) => {
    const fromCentre = chebyshev(cell, map.centre);
    const mist = 2 * Math.max(0, fromCentre - map.clearRadius);
    const spring = map.terrain[cell.y][cell.x] === "spring" ? 0.3 : 0;
    return Math.abs(gap(cell) - wanted) + danger(cell) + mist + 0.05 * fromCentre - spring;
  });
}

// Be in range when our strike is ready, and just out of the enemy's while it is not.
function fencingRange({ me, enemy }, id) {
  const mine = me.skills[id];
  const theirs = Object.values(enemy.skills)[0];
  const outranged = theirs.range > mine.range + 1;
  if (outranged || mine.cooldown <= 1 || theirs.cooldown > mine.cooldown) return mine.range;
  return theirs.range + 1;
}

// Whether a cell strictly between p and q passes `test`. A line that runs exactly between two
// cells touches both.
function crosses(p, q, test) {
  const length = chebyshev(p, q);
  for (let step = 1; step < length; step++) {
    const x = p.x + ((q.x - p.x) * step) / length;
    const y = p.y + ((q.y - p.y) * step) / length;
    if (test(Math.round(x), Math.round(y)) || test(Math.ceil(x - 0.5), Math.ceil(y - 0.5))) {
      return true;
    }
  }
  return false;
}

function raisedWallAt(map, x, y) {
  return map.walls.some((wall) => wall.x === x && wall.y === y);
}

function inSight(map, p, q, piercing) {
  return !crosses(p, q, (x, y) => {
    const terrain = map.terrain[y][x];
    return terrain === "wall" || terrain === "bamboo" || (!piercing && raisedWallAt(map, x, y));
  });
}

// Casts the skill unless the rules would refuse it or it could not reach, and says whether it did.
function tryCast({ me, here, there, distance, map }, id) {
  const skill = me.skills[id];
  if (!skill.ready || (skill.damage > 0 && distance > skill.range)) return false;
  if (skill.aim !== "self" && !inSight(map, here, there, id === "lie_shi")) return false;
  me.cast(id);
  return true;
}

const STEPS = [
  ["north", 0, -1], ["northeast", 1, -1], ["east", 1, 0], ["southeast", 1, 1],
  ["south", 0, 1], ["southwest", -1, 1], ["west", -1, 0], ["northwest", -1, -1],
];

// Steps to the neighbouring cell of least `cost`, or rests if none is better than this one.
function stepToBest({ me, here, there, map }, cost) {
  let best = null;
  let least = cost(here);
  for (const [direction, dx, dy] of me.character.statuses.rooted ? [] : STEPS) {
    const cell = { x: here.x + dx, y: here.y + dy };
    const terrain = map.terrain[cell.y][cell.x];
    if (terrain === "wall" || raisedWallAt(map, cell.x, cell.y)) continue;
    if (cell.x === there.x && cell.y === there.y) continue;
    // A little noise breaks ties, so that no direction is a habit.
    const price = cost(cell) + (terrain === "water" ? 0.8 : 0) + Math.random() * 0.1;
    if (price < least) [best, least] = [direction, price];
  }
  if (best) me.move(best);
  else me.wait();
}

function survey(me, enemy, game) {
  const here = me.character.position;
  const there = enemy.character.position;
  return { me, enemy, map: game.map, here, there, distance: chebyshev(here, there) };
}
