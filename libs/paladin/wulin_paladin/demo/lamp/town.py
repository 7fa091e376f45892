"""Mist Ferry, where the adventure begins and ends."""

from collections.abc import Mapping, Sequence
from random import Random

from wulin_paladin.demo.lamp.art.archives import Look
from wulin_paladin.demo.lamp.art.scenery import Tile
from wulin_paladin.demo.lamp.cast import Cast
from wulin_paladin.demo.lamp.site import WAY, Court, Site, place_party
from wulin_paladin.demo.script import Op, Row, Script, notice, say


def build(cast: Cast, random: Random, tune: Sequence[str], places: Mapping[str, str]) -> Site:
    """`places` has the title of the scene in which each key item lies."""
    site = Site("town", "霧渡", Tile.GRASS, Tile.BLOSSOM, cast, random)
    xs, ys = range(13), range(WAY - 5, WAY + 6)
    site.pave(site.area(xs, ys))
    site.pave(site.area(xs, range(WAY - 1, WAY + 2)) + site.area(range(5, 8), ys), Tile.PAVING)
    sides = [(-1, WAY, -1, 0), (13, WAY, 1, 0), (6, WAY - 6, 0, -1), (6, WAY + 6, 0, 1)]
    spots = [
        site.at(x, y + random.randint(-1, 1)) for x in (0, 3, 9, 12) for y in (WAY - 4, WAY + 4)
    ]
    square = site.add_court(site.at(6, WAY), [site.doorway(*side) for side in sides], spots)
    site.scripts["enter town"] = [
        place_party(site.at(6, WAY + 2)),
        (Op.PARTY, 1),
        (Op.REDRAW,),
        *cast.hero("渡口的燈滅了三天，", "江上的船一條也沒回來。", "去問問-守燈人-吧。"),
        (Op.END_AND_GO_ON_NEXT_TIME,),
    ]
    _add_beacon(square)
    _add_people(square, tune, places)
    return site


def _keeper(*lines: str) -> list[Row]:
    return say("守燈人", *lines, face=Look.KEEPER)


def _add_beacon(square: Court) -> None:
    site, cast = square.site, square.site.cast
    site.add("beacon", square.middle, Look.BEACON, notice(f"燈是冷的，缺了{cast.name('ember')}"))
    site.scripts["use ember"] = [
        (Op.UNLESS_FACING, "beacon", 0, "no use here"),
        (Op.SET_POSE, "beacon", 0, 1),
        (Op.REDRAW,),
        *_keeper("亮了！你們聽，有櫓聲。"),
        *cast.companion("一條，兩條……都回來了。"),
        *cast.hero("給燈加個罩子吧，", "別再照著那個洞。"),
        *notice("全劇終"),
        (Op.THE_END,),
    ]


def _add_people(square: Court, tune: Sequence[str], places: Mapping[str, str]) -> None:
    site, cast = square.site, square.site.cast
    errand: Script = [
        *_keeper(f"{cast.serpent}把燈裡的火叼走了，", "躲在沉霧洞的最深處。", "你肯去取回來嗎？"),
        (Op.ASK, "errand declined"),
        (Op.GIVE_CASH, 170),
        *notice("得到170文"),
        *_keeper("先去置辦兵器和傷藥。"),
        (Op.END_AND_GO_ON_NEXT_TIME,),
        *_keeper("洞裡的濃霧怕兩面古鏡。"),
        (Op.END,),
        "errand declined",
        *_keeper("江上的人等不了太久。"),
    ]
    shop: Script = [*say("貨郎", "霧天出門，多帶點東西。", face=Look.TRADER), (Op.BUY, 0)]
    inn: Script = [
        *say("老闆娘", "歇一晚嗎？不收你的錢。", face=Look.HOST),
        (Op.ASK, "nothing"),
        (Op.FADE_OUT,),
        (Op.REVIVE, 1, 10),
        (Op.RESTORE, 1, 999),
        (Op.REDRAW,),
        *notice("一覺睡到天亮"),
    ]
    recital = ["聽鐘寺的鐘，我只說一遍：", f"先敲{'、'.join(tune[:3])}，"]
    tale: Script = [
        *say("說書人", *recital, f"再敲{'、'.join(tune[3:])}。", face=Look.STORYTELLER),
        (Op.END_AND_GO_ON_NEXT_TIME,),
        *say("說書人", "好話不說第二遍。", face=Look.STORYTELLER),
    ]
    rumours = [f"{cast.name(item)}在{place}。" for item, place in places.items()]
    gossip = say("小童", "霧捲走的東西，我都看見了！", *rumours, face=Look.CHILD)
    site.scripts["stroll"] = [
        *[(Op.STEP_EAST,)] * 4,
        (Op.IDLE, 12),
        *[(Op.STEP_WEST,)] * 4,
        (Op.IDLE, 12),
        (Op.JUMP, "stroll"),
    ]
    site.add("keeper", square.spots.pop(), Look.KEEPER, errand)
    site.add("trader", square.spots.pop(), Look.TRADER, shop)
    site.add("host", square.spots.pop(), Look.HOST, inn)
    site.add("storyteller", square.spots.pop(), Look.STORYTELLER, tale)
    site.add("child", site.at(3, WAY), Look.CHILD, gossip, habit="stroll")
