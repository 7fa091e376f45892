// sect: badao
// Yan is proud: she walks straight in, and takes a breath after every few cuts.
let cuts = 0;

function onIdle(me, enemy, game) {
  const distance = chebyshev(me.character.position, enemy.character.position);
  const cut = me.skills.po_feng;
  if (distance > cut.range) {
    me.move("toward_enemy");
  } else if (cut.ready && ++cuts % 3 !== 0) {
    me.cast("po_feng");
  } else {
    me.wait();
  }
}
