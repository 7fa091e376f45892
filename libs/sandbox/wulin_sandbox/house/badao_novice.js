// sect: badao
//
// A Badao novice walks up to the enemy and uses the biggest skill that is ready.
// It never looks at what the enemy is doing, and it finds no way around a wall.

function onIdle(me, enemy, game) {
  if (chebyshev(me.character.position, enemy.character.position) > 1) {
    me.move("toward_enemy");
  } else if (me.skills.kai_shan.ready) {
    me.cast("kai_shan");
  } else if (me.skills.po_feng.ready) {
    me.cast("po_feng");
  } else {
    me.wait();
  }
}
