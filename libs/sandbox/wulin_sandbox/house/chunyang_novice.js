// sect: chunyang
//
// A Chunyang novice walks up to the enemy and uses the biggest skill that is ready.
// It never looks at what the enemy is doing, and it finds no way around a wall.

function onIdle(me, enemy, game) {
  if (chebyshev(me.character.position, enemy.character.position) > 1) {
    me.move("toward_enemy");
  } else if (me.skills.renjian_heyi.ready) {
    me.cast("renjian_heyi");
  } else if (me.skills.sanhuan_taoyue.ready) {
    me.cast("sanhuan_taoyue");
  } else {
    me.wait();
  }
}
