"""A lake, one boat that goes to and fro, and a ferryman who has lost his oar."""

from random import Random

from wulin_paladin.demo.lamp.art.archives import Look
from wulin_paladin.demo.lamp.art.scenery import Tile
from wulin_paladin.demo.lamp.cast import Cast
from wulin_paladin.demo.lamp.site import WAY, Site
from wulin_paladin.demo.script import Op, Row, say
from wulin_paladin.geometry import tile_of


def build(cast: Cast, random: Random) -> Site:
    site = Site("lake", "蘆花湖", Tile.GRASS, Tile.WATER, cast, random)
    width = random.randint(10, 14)
    near, _ = site.add_courts(width)
    site.add_sign(near, "湖心有島，只能坐船去。")
    site.pave(site.area((-1, 0, 1, width - 2, width - 1, width), [WAY]), Tile.PLANKS)
    site.pave(site.area((2, width - 3), [WAY]), Tile.WATER)

    def crossing(mooring: int, jetty: int, then: str) -> list[Row]:
        return [
            (Op.RIDE, *tile_of(site.at(mooring, WAY).pixel())),
            (Op.WALK_PARTY, *tile_of(site.at(jetty, WAY).pixel())),
            (Op.END_AND_NEXT_TIME, then),
        ]

    def ferryman(*lines: str) -> list[Row]:
        return say("船夫", *lines, face=Look.FERRYMAN)

    site.add_trigger("boat", site.at(2, WAY), crossing(width - 3, width - 2, "row back"), Look.BOAT)
    site.scripts["row back"] = crossing(2, 1, "boat: script")
    complaint = ferryman(f"我的{cast.name('oar')}叫霧捲走了。", "找不回來，誰也別想上船。")
    site.add("ferryman", site.at(-1, WAY), Look.FERRYMAN, complaint)
    site.scripts["ferryman content"] = ferryman("船就在那裡，上去就走。")
    site.scripts["use oar"] = [
        (Op.UNLESS_FACING, "ferryman", 0, "no use here"),
        *ferryman("正是它！船借給你了。"),
        (Op.PLACE, "ferryman", *site.at(-2, WAY - 1).pixel()),
        (Op.SET_TRIGGER, "ferryman", "ferryman content"),
    ]
    return site
