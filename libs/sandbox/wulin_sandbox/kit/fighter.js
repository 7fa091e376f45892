// sect: $sect
/// <reference path="./wulin.d.ts" />

// $description
//
$skill_notes

/** @type {SkillId[]} */
const STRONGEST_FIRST = [$attacks];

/**
 * Called whenever your action queue is empty. Globals last for the whole match.
 *
 * To do better: step out of `enemy.character.windup`, save qi for the blow that cannot miss,
 * and search `game.map.terrain` for a path, because "toward_enemy" walks straight into walls.
 *
 * @param {Me} me
 * @param {Enemy} enemy
 * @param {Game} game
 */
function onIdle(me, enemy, game) {
  const distance = chebyshev(me.character.position, enemy.character.position);
  const attack = STRONGEST_FIRST.find((id) => {
    const skill = me.skills[id];
    return skill.ready && skill.range >= distance;
  });

  if (attack) {
    me.cast(attack);
  } else if (distance > me.skills.$basic_strike.range) {
    me.move("toward_enemy");
  } else {
    me.wait();
  }
}
