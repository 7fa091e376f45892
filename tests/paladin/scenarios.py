"""Runs of the demo that the tests play, each line with the reason that it must end in."""

from wulin.pal.engine_setup import WALKTHROUGH
from wulin_paladin.commands import script_lines

SEED = 7
WALK = list(script_lines(WALKTHROUGH.read_text(encoding="utf-8").splitlines()))

_MISHAPS = """
goto 1 1 -> wrong_mode
cancel -> wrong_mode
choose 3 -> no_such_option
chose 1 -> unknown_command
choose 踏入江湖 -> chosen
interact 1 -> wrong_mode
advance -> advanced
goto 40 10 -> no_path
goto event 99 -> no_such_event
attack -> wrong_mode
load 1 -> empty_slot
cast 流火 -> wrong_mode
equip 止血草 -> wrong_item
use 古玉 -> no_such_item
use 止血草 on 1 -> wrong_target
ＧＯＴＯ　４５　１３ -> arrived
key menu -> pressed
choose 1 -> chosen
advance -> wrong_mode
key menu -> pressed
key flee right confirm -> would_quit
choose no -> chosen
goto event 2 -> arrived
interact 2 -> triggered
advance -> choice
buy 青竹杖 -> not_enough_cash
choose 2 -> not_enough_cash
sell 止血草 -> wrong_mode
cancel -> cancelled
interact 5 -> triggered
use 醒神花 on 1 -> no_effect
goto event 6 -> triggered
goto event 11 -> no_path
goto 45 12 -> arrived
interact 9 -> triggered
advance -> advanced
use 醒神花 on event 9 -> used
advance -> advanced
goto event 11 -> no_path
use 止血草 -> needs_target
cast 回春 on 阿棠 -> no_effect
cast 回春 on 青禾 -> cast
save 3 -> saved
goto event 10 -> triggered
attack 3 -> no_such_enemy
throw 止血草 -> wrong_item
use 止血草 on 阿棠 -> ordered
use 止血草 -> none_left
key left confirm -> pressed
attack -> wrong_mode
cancel -> cancelled
defend -> ordered
flee -> fled
load 3 -> loaded
goto event 10 -> triggered
magic 流火 at 2 -> ordered
defend -> ordered
cast 296 -> ordered
defend -> ordered
cast 流火 -> not_enough_mp
key auto -> pressed
goto event 11 -> triggered
goto event 13 -> triggered
advance -> advanced
flee -> cannot_flee
key DEFENDING -> pressed
key DEFENDING -> pressed
key DEFENDING -> pressed
"""
MISHAPS = [
    tuple(line.replace("DEFENDING", "defend " * 49 + "defend").split(" -> "))
    for line in _MISHAPS.strip().splitlines()
]
# They go on from the walkthrough, once the sleeper is awake.
TRAVELS_FROM = WALK[: WALK.index("goto event 10")]
TRAVELS = [
    ("goto scene 3", "unknown_scene"),
    ("goto scene 1", "arrived"),
    ("goto scene 2 avoid", "arrived"),
    ("goto event 10", "triggered"),
    ("goto scene 1", "wrong_mode"),
    ("key auto", "pressed"),
    ("goto event 11", "triggered"),
    ("goto scene 1", "arrived"),
    # The sleeper is back across the path, and the party still knows the way.
    ("load 1", "loaded"),
    ("goto scene 3", "no_path"),
]
RECORDED = [
    WALK,
    [line for line, _ in MISHAPS],
    [*TRAVELS_FROM, *(line for line, _ in TRAVELS)],
]
