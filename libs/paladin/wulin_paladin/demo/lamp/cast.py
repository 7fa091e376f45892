"""The party, the items and the enemies: what they are called in one variation, and what they do."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from wulin_paladin.demo import tables
from wulin_paladin.demo.lamp.art.archives import BEASTS, Look, icon_number, interface
from wulin_paladin.demo.script import Op, Row, Script, notice, say
from wulin_paladin.wire import ItemFlag, SpellFlag

HERO, COMPANION = 36, 37
FROST, MEND = 296, 297
_FIRST_ENEMY = 400
_WOLF, _SPIDER, _WISP, _SERPENT = range(_FIRST_ENEMY, _FIRST_ENEMY + len(BEASTS))

TEAMS = {
    Look.WOLF: [_WOLF, _WOLF],
    Look.SPIDER: [_SPIDER],
    Look.WISP: [_WISP, _WISP, _WISP],
    Look.SERPENT: [_SERPENT],
}
_NAMES = {
    HERO: "沈舟 江晚 林渡",
    COMPANION: "白芷 小荷 阿苓",
    FROST: "寒江 凝霜",
    MEND: "春雨 甘露",
    _WOLF: "野狼 山狼",
    _SPIDER: "竹蛛 花蛛",
    _WISP: "鬼火 磷火",
    _SERPENT: "霧蛟 墨蛟 紫蛟",
}


class Item(NamedTuple):
    names: str
    description: str
    flags: int = ItemFlag.USABLE | ItemFlag.ALL | ItemFlag.CONSUMED
    price: int = 0


_GOODS = ItemFlag.SELLABLE | ItemFlag.CONSUMED
_WORN = ItemFlag.SELLABLE | ItemFlag.EQUIPPABLE | ItemFlag.SUITS_FIRST_ROLE
_ITEMS = {
    "herb": Item("金創草 紫珠草", "氣血+90", _GOODS | ItemFlag.USABLE, 20),
    "sword": Item("青鋒劍 松紋劍", "攻擊+18", _WORN, 70),
    "vest": Item("藤甲 皮甲", "防禦+8", _WORN, 60),
    "cracker": Item("爆竹 火雷子", "投擲，傷敵70", _GOODS | ItemFlag.THROWABLE, 15),
    "oar": Item("木槳 長篙", "撐船少不了它。"),
    "mallet": Item("鐘槌 木杵", "帶在身上就能敲鐘。", 0),
    "medicine": Item("清心丹 解毒散", "能解霧裡的毒。"),
    "key": Item("銅鑰匙 鐵鑰匙", "不知道開的是哪扇門。"),
    "sun": Item("日光鏡 金烏鏡", "摸上去是暖的。"),
    "moon": Item("月華鏡 玉兔鏡", "摸上去是涼的。"),
    "ember": Item("火種 燈芯火", "渡口的燈等著它。"),
}


class Cast:
    """Items go by their keys here, since their numbers and names change with the seed."""

    def __init__(self, random: Random) -> None:
        self.items = dict(zip(_ITEMS, random.sample(range(61, 200), len(_ITEMS)), strict=True))
        choices = _NAMES | {self.items[key]: item.names for key, item in _ITEMS.items()}
        self.names = {number: random.choice(names.split()) for number, names in choices.items()}
        self.descriptions = {self.items[key]: item.description for key, item in _ITEMS.items()}
        self.serpent = self.names[_SERPENT]
        self._serpent_hp = random.randrange(2400, 2801, 100)

    def name(self, item: str) -> str:
        return self.names[self.items[item]]

    def hero(self, *lines: str) -> list[Row]:
        return say(self.names[HERO], *lines, face=Look.HERO)

    def companion(self, *lines: str) -> list[Row]:
        return say(self.names[COMPANION], *lines, face=Look.COMPANION)

    def give(self, item: str, count: int = 1) -> list[Row]:
        amount = f"{count}份" if count > 1 else ""
        return [(Op.GIVE, self.items[item], count), *notice(f"得到{amount}{self.name(item)}")]

    def objects(self) -> dict[int, Sequence[int | str]]:
        objects: dict[int, Sequence[int | str]] = {
            FROST: [0, 0, 0, 0, 0, SpellFlag.IN_BATTLE | SpellFlag.AT_ENEMY],
            MEND: [1, 0, "mend", 0, 0, SpellFlag.IN_BATTLE | SpellFlag.IN_FIELD],
            _WOLF: [1],
            _SPIDER: [2],
            _WISP: [3],
            _SERPENT: [4, 0, 0, 0, "serpent moves"],
        }
        verbs = {"use": ItemFlag.USABLE, "equip": ItemFlag.EQUIPPABLE, "throw": ItemFlag.THROWABLE}
        for key, item in _ITEMS.items():
            scripts = [f"{verb} {key}" if item.flags & flag else "" for verb, flag in verbs.items()]
            objects[self.items[key]] = [icon_number(key), item.price, *scripts, item.flags]
        return objects

    def scripts(self) -> dict[str, Script]:
        """Those that belong to no scene. A key item's is written where it is used."""
        # Rows of the table of roles.
        body, hand, attack, defence = 13, 14, 17, 19
        return {
            "use herb": [(Op.HEAL, 0, 90)],
            "mend": [(Op.HEAL, 0, 80)],
            "throw cracker": [(Op.HURT_ENEMY, 0, 70)],
            "equip sword": [
                (Op.EQUIP, hand, self.items["sword"]),
                (Op.EQUIPMENT_BONUS, hand, attack, 18),
            ],
            "equip vest": [
                (Op.EQUIP, body, self.items["vest"]),
                (Op.EQUIPMENT_BONUS, body, defence, 8),
            ],
            "no use here": self.hero("這裡用不上。"),
            "defeat": [(Op.FADE_TO_RED,), *notice("霧氣吞沒了一切"), (Op.RELOAD,)],
            "serpent moves": [
                (Op.IF_ENEMY_HP_OVER, 50, "nothing"),
                *say(self.serpent, "這點火，你們護不住！"),
                (Op.END_AND_GO_ON_NEXT_TIME,),
            ],
            "nothing": [],
        }

    def rules(self) -> dict[int, bytes]:
        roles = {
            0: (Look.HERO, Look.COMPANION),  # portrait
            1: (0, 1),  # battle sprite
            2: (Look.HERO, Look.COMPANION),
            3: (HERO, COMPANION),
            6: (3, 4),  # level
            7: (200, 170),  # most HP
            8: (24, 48),  # most MP
            9: (200, 170),  # HP
            10: (24, 48),  # MP
            17: (42, 48),  # attack
            18: (30, 48),  # magic
            19: (32, 38),  # defence
            20: (32, 36),  # speed
            21: (34, 34),  # luck
            31: (1, 0),  # covered by
            32: (MEND, FROST),
            33: (0, MEND),
            64: (3, 3),  # frames of a walk
            65: (FROST, FROST),  # joint spell
        }
        return tables.rules(
            shops=[[self.items[key] for key, item in _ITEMS.items() if item.price]],
            enemies=[
                tables.enemy(hp=70, exp=14, cash=15, level=1, attack=2),
                tables.enemy(hp=150, exp=30, cash=30, level=2, attack=4),
                tables.enemy(hp=40, exp=10, cash=8, level=1, attack=0),
                tables.enemy(hp=self._serpent_hp, exp=200, cash=300, level=5, attack=34),
            ],
            teams=list(TEAMS.values()),
            roles=roles,
            interface=interface(),
            spells=[tables.spell(effect=0, mp=8, damage=65), tables.spell(effect=1, mp=6)],
        )


def team(look: Look) -> int:
    return list(TEAMS).index(look)
