// sect: $sect
/// <reference path="./wulin.d.ts" />

// $description
//
$skill_notes

/**
 * Called whenever your action queue is empty. Globals last for the whole match.
 *
 * To do better: step out of `enemy.character.windup`, find uses for your other skills, and
 * search `game.map.terrain` for a path, because "toward_enemy" walks straight into walls.
 *
 * @param {Me} me
 * @param {Enemy} enemy
 * @param {Game} game
 */
function onIdle(me, enemy, game) {
  const distance = chebyshev(me.character.position, enemy.character.position);

  if (distance > me.skills.$basic_strike.range) {
    me.move("toward_enemy");
  } else if (me.skills.$heavy_blow.ready) {
    me.cast("$heavy_blow");
  } else if (me.skills.$basic_strike.ready) {
    me.cast("$basic_strike");
  } else {
    me.wait();
  }
}
