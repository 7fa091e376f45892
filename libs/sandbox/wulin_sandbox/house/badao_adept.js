// sect: badao
//
// A Badao adept knows two combinations: a wall and then a cut through it, and a pounce and then
// the heavy blow. It walks out of marked ground, but it stands still to trade blows.

function onIdle(me, enemy, game) {
  const fight = survey(me, enemy, game);
  if (leaveMark(fight)) return;
  if (enemy.character.statuses.slowed && tryCast(fight, "kai_shan")) return;
  if (game.map.walls.length > 0 && tryCast(fight, "lie_shi")) return;
  if (tryCast(fight, "po_feng")) return;

  const canPay = (one, two) => me.character.qi >= me.skills[one].cost + me.skills[two].cost;
  if (canPay("daoqi_qiang", "lie_shi") && tryCast(fight, "daoqi_qiang")) return;
  const canPounce = !me.character.statuses.rooted && canPay("menghu_xiashan", "kai_shan");
  if (canPounce && tryCast(fight, "menghu_xiashan")) return;
  approach(fight, me.skills.po_feng.range);
}

// ---- Footwork: the same in every adept. ----

// Walks out of a marked area, and says whether there was one.
function leaveMark(fight) {
  const { enemy, here } = fight;
  const windup = enemy.character.windup;
  if (!windup || enemy.skills[windup.skill].aim !== "ground") return false;
  if (chebyshev(here, windup.target) > windup.radius || fight.me.character.statuses.rooted) {
    return false;
  }
  stepToBest(fight, (cell) => -chebyshev(cell, windup.target));
  return true;
}

// Closes to `range` with the enemy in sight. It looks one step ahead, so a long wall stops it.
function approach(fight, range) {
  const { enemy, there, map } = fight;
  const windup = enemy.character.windup;
  stepToBest(fight, (cell) => {
    const marked = windup?.radius > 0 && chebyshev(cell, windup.target) <= windup.radius;
    const hidden = !inSight(map, cell, there);
    return Math.max(range, chebyshev(cell, there)) + (hidden ? range : 0) + (marked ? 5 : 0);
  });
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
