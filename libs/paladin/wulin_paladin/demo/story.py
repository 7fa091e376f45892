"""The Jade of Bamboo Creek: who stands where, and what they say and do.

A mountain ogre has stolen the jade that keeps the village's creek running. The herbalist who went
after it lies asleep across the path, and only a flower hidden in the village will wake her.
"""

from typing import NamedTuple

from wulin_paladin.demo.script import SELF, Op, Row, notice, say
from wulin_paladin.geometry import Cell, tile_of

# Objects. An object's number is also that of its name.
HERO, HERBALIST = 36, 37
HERB, STAFF, FLINT, FLOWER, JADE = range(61, 66)
FLAME, SPRING = 296, 297
WOLF, OGRE = 400, 401

# Each name is written alike in traditional and simplified characters.
NAMES = {
    HERO: "青禾",
    HERBALIST: "阿棠",
    FLAME: "流火",
    SPRING: "回春",
    WOLF: "灰狼",
    OGRE: "山魈",
    HERB: "止血草",
    STAFF: "青竹杖",
    FLINT: "火石",
    FLOWER: "醒神花",
    JADE: "古玉",
}

HERO_LOOK, HERBALIST_LOOK, ELDER_LOOK, TRADER_LOOK, CHILD_LOOK, BEAST_LOOK = range(1, 7)
SEARCH_NEAR, SEARCH, TOUCH, TOUCH_WIDE = 1, 2, 4, 5
ORIGIN = Cell(40, 10)


class Actor(NamedTuple):
    """An event of the engine. It stands where its scene's plan has its mark."""

    mark: str
    script: str
    trigger: int
    look: int = 0
    habit: str = ""


class Scene(NamedTuple):
    plan: str
    actors: list[Actor]
    on_enter: str = ""

    def cells(self, marks: str) -> list[Cell]:
        return [
            Cell(ORIGIN.x + x, ORIGIN.y + y)
            for y, row in enumerate(self.plan.split())
            for x, mark in enumerate(row)
            if mark in marks
        ]


VILLAGE = Scene(
    """
    ##################
    #..E....##...S.P.#
    #.......##.......#
    #.........C......#
    #..@............a>
    #.....####.......#
    #.....####....##.#
    #.............#F.#
    ##################
    """,
    [
        Actor("E", "elder", SEARCH, ELDER_LOOK),
        Actor("S", "shop", SEARCH, TRADER_LOOK),
        Actor("P", "pawnshop", SEARCH, TRADER_LOOK),
        Actor("C", "child", SEARCH, CHILD_LOOK, habit="skip about"),
        Actor("F", "flower", SEARCH_NEAR),
        Actor(">", "village to grove", TOUCH),
    ],
    on_enter="opening",
)
GROVE = Scene(
    """
    ####################
    #.....#....###.....#
    <a..T.#....###..#..#
    #.....#.##.###..#.b>
    #..#....##..H.W.#..#
    #..#....##.#########
    ####################
    """,
    [
        Actor("<", "grove to village", TOUCH),
        Actor("T", "snare", TOUCH),
        Actor("H", "sleeper", SEARCH, HERBALIST_LOOK),
        Actor("W", "wolves", TOUCH, BEAST_LOOK),
        Actor(">", "grove to cave", TOUCH),
    ],
)
CAVE = Scene(
    """
    ##############
    #....##......#
    <a...##...O..#
    #............#
    ##############
    """,
    [Actor("<", "cave to grove", TOUCH), Actor("O", "ogre", TOUCH_WIDE, BEAST_LOOK)],
)
SCENES = [VILLAGE, GROVE, CAVE]
SLEEPER_EVENT = 9
WOLF_PACK, OGRE_ALONE = 0, 1


def place(scene: Scene, mark: str) -> Row:
    return (Op.PLACE_PARTY, *tile_of(scene.cells(mark)[0].pixel()))


def travel(scene: Scene, mark: str) -> list[Row]:
    return [(Op.FADE_OUT,), (Op.SCENE, SCENES.index(scene) + 1), place(scene, mark)]


SCRIPTS: dict[str, list[Row]] = {
    "opening": [
        place(VILLAGE, "@"),
        (Op.PARTY, 1),
        (Op.GIVE, HERB, 1),
        *say("青禾", "竹溪的水一夜之間乾了。", "先去問問-村長-吧。"),
        (Op.END_AND_GO_ON_NEXT_TIME,),
    ],
    "elder": [
        *say(
            "村長",
            "山魈偷走了鎮溪的古玉。",
            "阿棠追進東邊的竹林，",
            "到現在還沒有回來。",
            "林中的霧會讓人昏睡。",
            "你肯去把古玉找回來嗎？",
        ),
        (Op.ASK, "elder declined"),
        (Op.GIVE_CASH, 120),
        (Op.SET_TRIGGER, SELF, "elder waiting"),
        *notice("得到120文"),
        *say("村長", "先去店裡買根竹杖防身。"),
    ],
    "elder declined": say("村長", "想好了再來找我。"),
    "elder waiting": say("村長", "一路小心。"),
    "shop": [*say("店家", "出門在外，有備無患。"), (Op.BUY, 0)],
    "pawnshop": [*say("朝奉", "用不著的東西，半價收。"), (Op.SELL,)],
    "child": say("小童", "村子東南角開著'醒神花'，", "聞一聞就不想睡了！"),
    "skip about": [
        *[(Op.STEP_SOUTH,)] * 4,
        (Op.IDLE, 6),
        *[(Op.STEP_NORTH,)] * 4,
        (Op.IDLE, 6),
        (Op.JUMP, "skip about"),
    ],
    "flower": [(Op.GIVE, FLOWER, 1), (Op.SET_STATE, SELF, 0), *notice("得到醒神花")],
    "village to grove": travel(GROVE, "a"),
    "grove to village": travel(VILLAGE, "a"),
    "grove to cave": travel(CAVE, "a"),
    "cave to grove": travel(GROVE, "b"),
    "snare": [(Op.HEAL, 1, -15), (Op.SET_STATE, SELF, 0), *notice("踩中了獵人的夾子")],
    "sleeper": say("青禾", "阿棠睡得很沉，叫不醒。"),
    "use flower": [
        (Op.UNLESS_FACING, SLEEPER_EVENT, 1, "nobody asleep"),
        (Op.SET_TRIGGER, SLEEPER_EVENT, "sleeper wakes"),
    ],
    "nobody asleep": notice("這裡沒有人需要它"),
    "sleeper wakes": [
        *say("阿棠", "好香……我睡了多久？", "山魈就在前面的洞裡，", "我跟你一起去！"),
        (Op.SET_STATE, SELF, 0),
        (Op.PARTY, 1, 2),
    ],
    "wolves": [
        (Op.SET_STATE, SELF, 0),
        (Op.BATTLEFIELD, 2),
        (Op.BATTLE, WOLF_PACK, "defeat", "escaped"),
    ],
    "escaped": [(Op.REDRAW,), *notice("狼群散去了")],
    "ogre": [
        *say("山魈", "這塊玉涼快，歸我了！"),
        (Op.BATTLEFIELD, 3),
        (Op.BATTLE, OGRE_ALONE, "defeat"),
        (Op.SET_STATE, SELF, 0),
        (Op.REDRAW,),
        (Op.GIVE, JADE, 1),
        *notice("得到古玉"),
        *say("阿棠", "你聽，溪水又響起來了。"),
        *notice("全劇終"),
    ],
    "defeat": [*notice("眼前一黑"), (Op.RELOAD,)],
    "herb": [(Op.HEAL, 0, 50)],
    "spring": [(Op.HEAL, 0, 60)],
    "flint": [(Op.HURT_ENEMY, 0, 40)],
    # 14 is the hand, and 17 is attack, as rows of the table of roles.
    "staff": [(Op.EQUIP, 14, STAFF), (Op.EQUIPMENT_BONUS, 14, 17, 20)],
}
