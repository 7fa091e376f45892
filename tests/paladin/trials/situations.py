"""Trials of routes, and of commands that take more than one reply to finish."""

from tests.paladin.trials.tiny_games import DUMMIES, Trial, person, thing, tile, touch
from wulin_paladin.demo.script import SELF, Op

SAY = Op.SAY
ELDER = person("greeting")
MET = 'triggered; "你好"; [dialog]'
CHASE = {
    "chase": [(Op.CHASE,), (Op.JUMP, "chase")],
    "it": [(Op.BATTLE, DUMMIES, 0, "pause")],
    "pause": [(Op.VANISH,)],
}
MONSTER = touch("it", trigger=5, look=6, frames=3, habit="chase")
EXIT = touch("go there")
FIELD = "\n".join([*["." * 22] * 5, "@........1...........2", *["." * 22] * 5])


def carry(x, y):
    return [(Op.PLACE_PARTY, *tile(x, y))]


TRIALS = {
    "hidden triggers are crossed when there is no other way": Trial(
        f"""
        events -> 2 trigger; 3 trigger; 4 person
        interact 4 -> interrupted event; "冷"; [dialog]
        advance -> advanced
        interact 4 -> {MET.replace("triggered", "triggered; cash +1")}
        """,
        {
            "creak": [(Op.SOUND, 1)],
            "draught": [(SAY, "冷"), (Op.END_AND_GO_ON_NEXT_TIME,)],
            "coin": [(Op.GIVE_CASH, 1)],
        },
        "@.1.2.3....4",
        {"1": touch("creak"), "2": touch("draught"), "3": touch("coin"), "4": ELDER},
    ),
    "a trigger that can be seen is crossed once it has proved harmless": Trial(
        f"""
        interact 2 -> refused no_path
        goto event 1 -> triggered; cash +1
        goto 40 10 -> arrived
        interact 2 -> {MET.replace("triggered", "triggered; cash +1")}
        """,
        {"it": [(Op.GIVE_CASH, 1)]},
        "@.1....2",
        {"1": touch("it", look=5), "2": ELDER},
    ),
    "what turns the party back is not tried again, until its script changes": Trial(
        f"""
        interact 2 -> interrupted carried; party carried to 41 10
        events -> 1 trigger; 3 person; 2 person beyond reach
        interact 2 -> refused no_path
        interact 3 -> triggered
        interact 2 -> {MET}
        """,
        {"it": [(Op.STEP_PARTY, -16, -8)], "bribe": [(Op.SET_TRIGGER, 1, "nothing")]},
        "@.1....2\n3#######",
        {"1": touch("it"), "2": ELDER, "3": person("bribe")},
    ),
    "pads are used once they are known, one after another": Trial(
        f"""
        events -> 1 trigger; 2 trigger beyond reach; 3 trigger beyond reach; 4 person beyond reach
        interact 4 -> refused no_path
        goto event 1 -> triggered; party carried to 45 10
        goto event 2 -> triggered; party carried to 50 10
        goto event 3 -> triggered; party carried to 40 10
        events -> 1 passage to 45 10; 2 passage to 50 10; 3 passage to 40 10; 4 person
        interact 4 -> {MET.replace("triggered", "triggered; party carried to 50 10")}
        """,
        {"first": carry(45, 10), "second": carry(50, 10), "back": carry(40, 10)},
        "@.1##..2#3.....4",
        {"1": touch("first"), "2": touch("second"), "3": touch("back"), "4": ELDER},
    ),
    "a boat is taken from the shore that it lies at": Trial(
        """
        goto event 1 -> triggered; party carried to 46 10; event 1 moved to 46 10
        goto 48 10 -> arrived
        goto event 1 -> triggered; party carried to 41 10; event 1 moved to 41 10
        goto 48 10 -> arrived; party carried to 46 10; event 1 moved to 46 10
        goto 40 10 -> arrived; party carried to 41 10; event 1 moved to 41 10
        """,
        {
            "it": [(Op.RIDE, *tile(46, 10)), (Op.END_AND_NEXT_TIME, "back")],
            "back": [(Op.RIDE, *tile(41, 10)), (Op.END_AND_NEXT_TIME, "it")],
        },
        "@1####...",
        {"1": touch("it", look=4)},
    ),
    "a door of three tiles is one exit, behind a jump too": Trial(
        """
        events -> 1 exit
        goto event 2 -> triggered; entered scene 2
        use 鈴 -> used; entered scene 1; 鈴 -1
        events -> 1 exit to scene 2
        goto 46 12 -> triggered; entered scene 2
        """,
        {"it": [(Op.TELEPORT, "nothing")], "door": [(Op.SOUND, 1), (Op.JUMP, "go there")]},
        "......1\n@.....2\n......3",
        dict.fromkeys("123", touch("door", trigger=5)),
    ),
    "a stone is pushed from the side that is asked for": Trial(
        """
        events -> 1 movable
        interact 1 from east -> triggered; event 1 moved to 41 11
        interact 1 from north -> triggered; event 1 moved to 41 12
        interact 1 from south -> refused out_of_reach
        """,
        {"it": [(Op.MOVE, SELF, -16, -8), (Op.END_AND_GO_ON_NEXT_TIME,), (Op.MOVE, SELF, -16, 8)]},
        "....\n@.1.\n....",
        {"1": thing("it", frames=3)},
    ),
    "a monster is outrun in the open": Trial(
        "goto event 2 avoid -> triggered; entered scene 2", CHASE, FIELD, {"1": MONSTER, "2": EXIT}
    ),
    "a monster is faced when that is asked for": Trial(
        "goto event 2 face -> interrupted battle; [battle]", CHASE, FIELD, {"1": MONSTER, "2": EXIT}
    ),
    "a monster in a corridor is met, unless it must be avoided": Trial(
        """
        events -> 1 monster; 2 exit
        goto event 2 avoid -> refused no_path
        goto event 2 -> interrupted battle; [battle]
        flee -> fled; battle 0 fled; event 1 vanished
        goto event 2 avoid -> triggered; entered scene 2
        """,
        CHASE,
        "@.........1..2",
        {"1": MONSTER, "2": EXIT},
    ),
    "the next scene is known while someone still speaks in the last": Trial(
        f"""
        interact 1 -> triggered; entered scene 2; "坐穩"; [dialog]
        events -> 8 person
        advance -> advanced
        interact 8 -> {MET}
        """,
        {"it": [(Op.SCENE, 2), *carry(40, 10), (SAY, "坐穩")]},
    ),
    "an item that speaks leaves no menu open": Trial(
        """
        use 符 -> used; 符 -1; "速來"
        advance -> advanced
        cast 咒 -> cast; 青禾 MP -2; "速來"
        """,
        {"it": [(SAY, "速來")]},
    ),
    "an item that asks is finished by the answer": Trial(
        """
        use 符 -> under_way; [confirm menu]
        choose no -> chosen; 符 had no effect
        use 符 -> under_way; [confirm menu]
        choose yes -> chosen; "好"; [dialog]
        advance -> advanced; 符 -1
        """,
        {"it": [(Op.ASK, "declined"), (SAY, "好")], "declined": [(Op.FAIL,)]},
    ),
    "an item that is marked as failed, and yet does something, worked": Trial(
        "use 符 -> used; cash +5", {"it": [(Op.GIVE_CASH, 5), (Op.FAIL,)]}
    ),
    "the party flees although an enemy speaks first": Trial(
        'interact 7\nflee -> fled; battle 2 fled; "別跑"', {"it": [(SAY, "別跑")]}
    ),
}
