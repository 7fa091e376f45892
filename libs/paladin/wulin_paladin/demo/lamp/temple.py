"""Four bells, to be rung in an order that is told once, in the town."""

from collections.abc import Sequence
from random import Random

from wulin_paladin.demo.content import HIDDEN, PASSABLE, Event
from wulin_paladin.demo.lamp.art.archives import Look
from wulin_paladin.demo.lamp.art.scenery import Tile
from wulin_paladin.demo.lamp.cast import Cast
from wulin_paladin.demo.lamp.site import WAY, Site, opening
from wulin_paladin.demo.script import Op, Row, Script, notice

BELLS = {
    "金鐘": Look.GOLD_BELL,
    "銀鐘": Look.SILVER_BELL,
    "銅鐘": Look.COPPER_BELL,
    "玉鐘": Look.JADE_BELL,
}
_WIDTH = 9


def choose_tune(random: Random) -> list[str]:
    """Every bell, and one of them twice."""
    return random.sample([*BELLS, random.choice(list(BELLS))], len(BELLS) + 1)


def build(cast: Cast, random: Random, tune: Sequence[str]) -> Site:
    site = Site("temple", "聽鐘寺", Tile.PAVING, Tile.PINE, cast, random)
    near, _ = site.add_courts(_WIDTH)
    site.pave(site.area(range(_WIDTH), range(WAY - 4, WAY + 5)))
    site.obstacles = {beside: Tile.WALL for cell in site.ground for beside in cell.around(1)}
    site.add_sign(near, "鐘響五聲，寺門自開。", "次序只有說書人記得。")
    site.add("temple gate", site.at(_WIDTH, WAY), Look.GATE, notice("寺門緊閉"))

    candles = [f"candle {n}" for n in range(len(tune))]
    for n, candle in enumerate(candles):
        cell = site.at(2 + n, WAY - 4)
        site.pave([cell], Tile.PLATE)
        site.events.append(Event(cell, look=Look.CANDLE, state=HIDDEN, name=candle))
    site.scripts["snuff candles"] = [
        (Op.IF_STATE, "temple gate", HIDDEN, "nothing"),
        *[(Op.SET_STATE, candle, HIDDEN) for candle in candles],
    ]
    site.on_leaving = [(Op.CALL, "snuff candles")]
    places = random.sample(site.area((1, 4, 7), (WAY - 2, WAY + 2)), len(BELLS))
    for (bell, look), cell in zip(BELLS.items(), places, strict=True):
        site.add(bell, cell, look, _ringing(cast, bell, tune, candles))
    return site


def _ringing(cast: Cast, bell: str, tune: Sequence[str], candles: Sequence[str]) -> Script:
    """The candles that burn count the right strokes so far."""
    rows: list[Row | str] = [(Op.UNLESS_HOLDING, cast.items["mallet"], 1, f"{bell} unstruck")]
    for due, candle in zip(tune, candles, strict=True):
        outcome = f"light {candle}" if due == bell else f"{bell} wrong"
        rows.append((Op.IF_STATE, candle, HIDDEN, outcome))
    rows += [*notice(f"{bell}餘音不絕"), (Op.END,)]
    for candle in (candle for due, candle in zip(tune, candles, strict=True) if due == bell):
        rows += [f"light {candle}", (Op.SET_STATE, candle, PASSABLE), (Op.REDRAW,)]
        rows += notice(f"{bell}一響，亮起一支燭")
        rows += opening("temple gate", "寺門開了") if candle == candles[-1] else []
        rows.append((Op.END,))
    return [
        *rows,
        f"{bell} wrong",
        (Op.CALL, "snuff candles"),
        (Op.REDRAW,),
        *notice(f"{bell}聲啞，燭火全無"),
        (Op.END,),
        f"{bell} unstruck",
        *notice(f"沒有{cast.name('mallet')}，敲不響{bell}"),
    ]
