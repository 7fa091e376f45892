// sect: tangmen
//
// A Tangmen novice walks up to the enemy and uses the biggest skill that is ready.
// It never looks at what the enemy is doing, and it finds no way around a wall.

function onIdle(me, enemy, game) {
  if (chebyshev(me.character.position, enemy.character.position) > 1) {
    me.move("toward_enemy");
  } else if (me.skills.baoyu_lihua.ready) {
    me.cast("baoyu_lihua");
  } else if (me.skills.feihuang_shi.ready) {
    me.cast("feihuang_shi");
  } else {
    me.wait();
  }
}
