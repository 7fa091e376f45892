"""For each row of the manual's table of opcodes, a trial of each opcode in it."""

from tests.paladin.trials.tiny_games import (
    BELL,
    CAST,
    CHANT,
    CHARM,
    DUMMIES,
    DUMMY,
    VENOM,
    Trial,
    person,
    tile,
)
from wulin_paladin.demo.script import SELF, Op
from wulin_paladin.demo.story import FLAME, HERB, HERO, STAFF

SAY = Op.SAY
ONE, TWO = (Op.GIVE_CASH, 1), (Op.GIVE_CASH, 2)
ATTACK, LUCK, ASLEEP, BRAVE = 17, 21, 2, 5


def event(rows, told="", then="", **more):
    """A person's script."""
    steps = f"interact 1 -> triggered{'; ' if told else ''}{told}\n{then}"
    return Trial(steps, {"it": rows, **more.pop("scripts", {})}, **more)


def item(rows, told="", then="", **more):
    """The script of an item that is used on the hero."""
    steps = f"use 符 -> used; 符 -1{'; ' if told else ''}{told}\n{then}"
    return Trial(steps, {"it": rows}, **more)


def thrown(rows, told="", then="", before="鏢 -1", **more):
    """The script of something that is thrown at the first of two enemies."""
    facts = "; ".join(filter(None, ["ordered", before, told, "[battle]"]))
    return Trial(f"interact 5\nthrow 鏢 at 1 -> {facts}\n{then}", {"it": rows}, **more)


def rival(rows, told, fight=7):
    """An enemy's script, which runs before its move."""
    return Trial(f"interact {fight}\ndefend -> ordered; {told}", {"it": rows})


def branch(row):
    """Gives 1 cash if the row jumps to `there`, and 2 if it does not."""
    return [row, TWO, (Op.END,), "there", ONE]


def silent(*rows):
    return event([*rows, ONE], "cash +1")


def again(told):
    return f"interact 1 -> triggered; {told}"


def step(opcode, place):
    return event([(Op.MOVE, SELF, 0, 16), *[(opcode,)] * 4], f"event 1 moved to {place}")


def walk(opcode):
    # Two of them move only in every other frame, so they belong in a habit.
    scripts = {"walk": [(opcode, *tile(43, 10))]}
    then = "wait 20 -> waited; event 1 moved to 43 10"
    return event([(Op.SET_HABIT, SELF, "walk")], "event 1 began to move", then, scripts=scripts)


def ride(opcode):
    return event([(opcode, *tile(43, 10))], "party carried to 43 10; event 1 moved to 44 10")


def party_walk(opcode):
    return event([(opcode, *tile(40, 11))], "party carried to 40 11")


def speech(opcode, *operands, told):
    return event([(opcode, *operands), (SAY, "甲："), (SAY, "一")], f"{told}; [dialog]")


TABLE = {
    "Ends and jumps": {
        0x00: event([ONE, (0x00,), TWO], "cash +1", again("cash +1")),
        0x01: event([ONE, (0x01,), TWO], "cash +1", again("cash +2")),
        0x02: event([ONE, (0x02, "there"), "there", TWO], "cash +1", again("cash +2")),
        0x03: event(branch((0x03, "there")), "cash +1"),
        0x04: event(branch((0x04, "there")), "cash +3"),
        0x06: event(branch((0x06, 0, "there")), "cash +1"),
        0x08: event([ONE, (0x08,), TWO], "cash +3", again("cash +2")),
        0xA2: event([(0xA2, 2), (Op.SOUND, 1), ONE], "cash +1"),
    },
    "Tests": {
        0x58: event(branch((0x58, CHARM, 3, "there")), "cash +1"),
        0x5D: Trial("use 符 -> used; cash +1; 符 -1", {"it": branch((0x5D, VENOM, "there"))}),
        0x5E: thrown(branch((0x5E, VENOM, "there")), before="cash +1; 鏢 -1"),
        0x61: Trial("use 符 -> used; cash +1; 符 -1", {"it": branch((0x61, "there"))}),
        0x64: thrown(branch((0x64, 50, "there")), before="cash +1; 鏢 -1"),
        0x68: thrown(branch((0x68, "there")), before="cash +2; 鏢 -1"),
        0x74: event(branch((0x74, "there")), "cash +1"),
        0x79: event(branch((0x79, HERO, "there")), "cash +1"),
        0x83: event(branch((0x83, 2, 1, "there")), "cash +1"),
        0x86: event(branch((0x86, STAFF, 1, "there")), "cash +1"),
        0x91: rival(branch((0x91, "there")), "cash +3; [battle]", fight=6),
        0x94: event(branch((0x94, 3, 0, "there")), "cash +1"),
        0x95: event(branch((0x95, 2, "there")), "cash +2"),
    },
    "Speech": {
        0x3B: event([(0x3B,), (SAY, "從前：")], '"從前："; [dialog]'),
        0x3C: speech(0x3C, 7, told='"(7)甲：一"'),
        0x3D: speech(0x3D, told='"甲：一"'),
        0x3E: event([(0x3E,), (SAY, "得到")], '"得到"'),
        0x8E: event(
            [(0x3D, 2), (SAY, "甲："), (SAY, "一"), (0x8E,), (SAY, "二"), (0x05,), (SAY, "三")],
            '"(2)甲：一"; [dialog]',
            'advance -> advanced; "(2)甲：二"; "三"',
        ),
        0xFFFF: event(
            [(SAY, text) for text in ["甲：", *"一二三四五"]],
            '"甲：一"; "甲：二"; "甲：三"; "甲：四"; [dialog]',
            'advance -> advanced; "甲：五"',
        ),
    },
    "Questions": {
        0x0A: event(branch((0x0A, "there")), "[confirm menu]", "choose no -> chosen; cash +1"),
        0x26: event([(0x26,)], "[shop menu]", "buy 1 -> bought; cash -20; 止血草 +1; [shop menu]"),
        0x27: event(
            [(0x27,)], "[sell menu]", "sell 青竹杖 -> sold; cash +30; 青竹杖 -1; [sell menu]"
        ),
        0x4D: event([(0x4D,), ONE], "[dialog]", "advance -> advanced; cash +1"),
    },
    "Pauses and the camera": {
        0x05: silent((0x05, 0, 200)),
        0x09: silent((0x09, 2000)),
        0x7F: event([(0x7F, 20, 40, 0xFFFF), (SAY, "看"), (0x7F,)], '"看"; [dialog]', "advance"),
        0x85: silent((0x85, 150)),
    },
    "An event moves": {
        0x0B: step(0x0B, "42 12"),
        0x0C: step(0x0C, "41 11"),
        0x0D: step(0x0D, "42 10"),
        0x0E: step(0x0E, "43 11"),
        **{opcode: walk(opcode) for opcode in (0x10, 0x11, 0x7C, 0x82)},
        0x12: event([(0x12, 2, 0, 16)], "event 2 moved to 41 11"),
        0x13: event([(0x13, 2, 544, 448)], "event 2 moved to 45 11"),
        0x6C: event([(0x6C, 2, 16, 8)], "event 2 moved to 45 11"),
        0x7D: event([(0x7D, 2, -16, -8)], "event 2 moved to 43 11"),
    },
    "An event comes or goes": {
        0x49: event([(0x49, 2, 1), (0x49, 4, 0)], "event 2 no longer blocks; event 4 vanished"),
        0x4B: event([(0x4B,)], "event 1 vanished", "wait 15 -> waited; event 1 appeared at 41 10"),
        0x52: event([(0x52,)], "event 1 vanished"),
        0x6F: event([(0x6F, 3, 0)], "event 1 vanished"),
        0x84: Trial(
            "use 鈴 -> used; event 3 appeared at 40 11; 鈴 -1", {"it": [(0x84, 3, 2, "nothing")]}
        ),
        0x9A: event([(0x9A, 2, 3, 2)], "event 3 appeared at 40 12"),
    },
    "A thing's look": {
        row[0]: event([row], "event 1 changed its look", cast=CAST | {"1": person("it", frames=0)})
        for row in [(0x0F, 0, 1), (0x14, 1), (0x16, SELF, 0, 1), (0x87,)]
    },
    "Other scripts": {
        0x24: walk(0x10),
        0x25: event(
            [(0x25, 4, "there"), (Op.END,), "there", ONE], then="interact 4 -> triggered; cash +1"
        ),
        0x40: event([(0x40, 4, 0)], then="interact 4 -> refused not_interactive"),
        0x6D: event(
            [(0x6D, 2, "there"), (Op.JUMP, "go there"), "there", ONE], "entered scene 2; cash +1"
        ),
        0x90: event(
            [(0x90, BELL, "there"), (Op.END,), "there", ONE], then="use 鈴 -> used; cash +1; 鈴 -1"
        ),
    },
    "Chasing": {
        0x4C: Trial(
            "events -> 1 monster\nwait 9 -> waited; [battle]",
            {"chase": [(0x4C,), (Op.JUMP, "chase")]},
            "@...1",
            {"1": person("fight dummies", trigger=5, state=1, habit="chase")},
        ),
        0x62: event(
            [(0x62, 5)], "monsters stopped chasing", "wait 5 -> waited; monsters chase as usual"
        ),
        0x63: event([(0x63, 50)], "monsters chase from further away"),
    },
    "The party moves": {
        **{opcode: ride(opcode) for opcode in (0x3F, 0x44, 0x97)},
        0x46: event([(0x46, *tile(46, 10))], "party carried to 46 10"),
        0x6E: event([(0x6E, -16, 8)], "party carried to 40 11"),
        **{opcode: party_walk(opcode) for opcode in (0x70, 0x7A, 0x7B)},
    },
    "The scene": {
        0x38: Trial(
            "use 鈴 -> refused no_effect; 鈴 had no effect\n"
            "interact 1 -> triggered; entered scene 2\n"
            "use 鈴 -> used; entered scene 1; 鈴 -1",
            {"it": [(0x38, "nothing")]},
            cast=CAST | {"1": person("go there")},
        ),
        0x53: event([(0x53,)], "day broke", opening=[(0x54,)]),
        0x54: event([(0x54,)], "night fell"),
        0x59: event([(0x59, 2), (0x46, *tile(40, 10))], "entered scene 2"),
        0x80: event([(0x80,)], "night fell"),
        0x99: event([(0x99, SELF, 2)], "the ground changed", "goto 44 10 -> refused no_path"),
    },
    "Belongings": {
        0x1E: event(branch((0x1E, -101, "there")), "cash +1"),
        0x1F: event([(0x1F, HERB, 3)], "止血草 +3"),
        0x20: event([(0x20, CHARM, 2)], "符 -2"),
        0x34: thrown([(0x33, "nothing"), (0x34, "nothing")], before='鏢 -1; 止血草 +1; "止血草"'),
        0x6A: thrown([(0x6A, 0)], before='cash +20; 鏢 -1; "20 文"'),
        0x88: event([(0x88, FLAME)], "cash -100"),
        0x8F: event([(0x8F,)], "cash -50"),
    },
    "Members": {
        0x17: item([(0x17, 14, ATTACK, 5)], "青禾 attack +5"),
        0x18: Trial("equip 青竹杖 -> equipped; 青禾 attack +20; 青禾 put on 青竹杖"),
        0x19: item([(0x19, LUCK, 2)], "青禾 luck +2"),
        0x1A: item([(0x1A, 7, 950)], "青禾 max HP +50"),
        0x1B: item([(0x1B, 0, 50)], "青禾 HP +20"),
        0x1C: item([(0x1C, 0, 5)], "青禾 MP +5"),
        0x1D: item([(0x1D, 0, 5)], "青禾 HP +5; 青禾 MP +5"),
        0x22: item([(0x22, 0, 5)], "青禾 HP +450", opening=[(Op.HEAL, 1, -999)]),
        0x23: Trial(
            "equip 青竹杖\nuse 符 -> used; 符 -1; 青禾 attack -20; 青禾 took off 青竹杖",
            {"it": [(0x23, 0, 0)]},
        ),
        0x30: item([(0x30, ATTACK, 50)], "青禾 attack +20"),
        0x55: item([(0x55, FLAME)], "青禾 learnt 流火"),
        0x56: item([(0x56, CHANT)], "青禾 forgot 咒"),
        0x57: item([(0x57, FLAME)], "青禾 MP -10"),
        0x5A: item([(0x5A,)], "青禾 HP -440"),
        0x5F: item([(0x5F,)], "青禾 HP -880"),
        0x75: event([(0x75, 2)], "阿棠 joined; 青禾 left"),
        0x8D: item(
            [(0x8D, 1)],
            "青禾 level +1; 青禾 max HP +16; 青禾 max MP +8; 青禾 attack +4; 青禾 magic +5; "
            "青禾 defence +3; 青禾 speed +2; 青禾 luck +2",
        ),
        0x98: event([(0x98, 2)], "followers +1"),
    },
    "Poisons and statuses": {
        0x29: item([(0x29, 0, VENOM)], "青禾 is poisoned with 毒"),
        0x2B: item([(0x2B, 0, VENOM)], "青禾 is rid of 毒", opening=[(0x29, 1, VENOM)]),
        0x2C: item([(0x2C, 0, 1)], "青禾 is rid of 毒", opening=[(0x29, 1, VENOM)]),
        0x2D: item([(0x2D, BRAVE, 3)], "青禾 is brave"),
        0x2E: thrown([(0x2E, ASLEEP, 3, "it")], "木人 (1) is asleep"),
        0x2F: item([(0x2F, BRAVE)], "青禾 is no longer brave", opening=[(0x2D, BRAVE, 3)]),
        0x5C: thrown([(0x5C, 3)], "the party is hidden"),
    },
    "Battles": {
        0x07: event([(0x07, DUMMIES)], "[battle]", "flee -> refused cannot_flee; [battle]"),
        0x3A: Trial("interact 5\nthrow 鏢 -> ordered; battle 0 fled; 鏢 -1", {"it": [(0x3A,)]}),
        0x69: rival([(0x69,)], "battle 2 ended"),
        0x89: rival([(0x89, 1)], "battle 2 lost"),
        0x8A: event(
            [(0x8A,), (0x07, DUMMIES)], "battle 0 won: 0 exp, 0 cash; 青禾 HP +2; 青禾 MP +5"
        ),
    },
    "Enemies": {
        0x21: thrown([(0x21, 1, 30)], "木人 (1) HP -30; 木人 (2) HP -30"),
        0x28: thrown([(0x28, 0, VENOM)], "木人 (1) HP -6"),
        0x2A: thrown([(0x28, 0, VENOM), (0x2A, 0, VENOM)], "木人 (1) HP -3"),
        0x39: thrown([(0x39, 10)], "青禾 HP +8; 木人 (1) HP -10"),
        0x42: thrown([(0x42, FLAME, 50)], "木人 (1) HP -55"),
        0x5B: thrown([(0x5B, 900)], "木人 (1) HP -251"),
        0x60: thrown([(0x60,)], "木人 (1) defeated"),
        0x66: thrown([(0x66, FLAME, 10)], "木人 (1) HP -56"),
        0x67: rival([(0x67, FLAME, 10)], "青禾 HP -40; [battle]"),
        0x9C: rival([(0x9C,)], "妖 (1) HP -250; 妖 (2) appeared; [battle]"),
        0x9E: rival([(0x9E, DUMMY, 1)], "木人 (2) appeared; [battle]"),
        0x9F: rival([(0x9F, DUMMY)], "妖 (1) became 木人; [battle]"),
    },
    "Whether it worked": {
        0x41: Trial(
            "use 符 -> refused no_effect; 符 had no effect\n"
            "cast 咒 -> refused no_effect; 咒 had no effect\n"
            "interact 5\nuse 符 -> ordered; 符 had no effect; 符 -1; [battle]",
            {"it": [(0x41,)]},
        ),
        # The first test fails, which the engine remembers even when the second passes.
        0x81: Trial(
            'use 鈴 on 1 -> refused no_effect; 鈴 had no effect; "不對"\n'
            'use 鈴 on 4 -> used; "對了"',
            {
                "it": [(0x81, 2, 0, "second")],
                "second": [(0x81, 4, 0, "neither"), (SAY, "對了")],
                "neither": [(SAY, "不對")],
            },
        ),
    },
    "Sights": {
        0x35: event([(0x35, 5)], "the screen shook"),
        0x37: event([(SAY, "看"), (0x37,)], '"看"; [dialog]', "advance -> advanced; a film played"),
        0x4F: event([(0x4F,)], "the screen turned red"),
        0x76: event([(0x76, 1, 2)], "a picture was shown"),
        0x96: event([(0x96,)], "a film played"),
        0xA4: event([(0xA4, 1, 0, 15)], "a picture was shown"),
        0xA5: event([(0xA5, 1, 0xFFFF, 2)], "a picture was shown"),
    },
    "Sound, fades and dress": {
        **{
            row[0]: silent(row)
            for row in [
                *[(0x15, 1), (0x36, 0), (0x43, 1), (0x45, 1), (0x47, 1), (0x4A, 2), (0x50,)],
                *[(0x51,), (0x65, 0, 2, 1), (0x71, 4), (0x73, 1), (0x77,), (0x78,), (0x7E, 2, 1)],
                *[(0x8B, 1), (0x8C, 4, 1), (0x93, 1), (0x9B,), (0xA1,), (0xA3, 1, 1), (0xA6,)],
            ]
        },
        0x31: item([(0x31, 1)]),
        0x33: thrown([(0x33, "nothing")]),
        0x6B: thrown([(0x6B, 2)]),
        0x92: thrown([(0x92, 1)]),
        0xA7: Trial(
            "wait 5 -> waited; cash +1",
            {"habit": [(Op.IDLE, 2), (0xA7,), ONE]},
            cast=CAST | {"1": person(habit="habit")},
        ),
    },
    "Game over": {
        0x4E: event([(0x4E,)], "new game", "save 2\ninteract 1 -> triggered; back at save 2"),
    },
    "The ending": {
        0xA0: event(
            [(SAY, "完"), (0xA0,)],
            '"完"; [dialog]',
            "advance -> advanced; [finished]\nkey confirm menu -> pressed; [finished]",
        ),
    },
}
