// sect: shaolin
//
// A Shaolin novice walks up to the enemy and uses the biggest skill that is ready.
// It never looks at what the enemy is doing, and it finds no way around a wall.

function onIdle(me, enemy, game) {
  if (chebyshev(me.character.position, enemy.character.position) > 1) {
    me.move("toward_enemy");
  } else if (me.skills.weituo_chu.ready) {
    me.cast("weituo_chu");
  } else if (me.skills.luohan_quan.ready) {
    me.cast("luohan_quan");
  } else {
    me.wait();
  }
}
