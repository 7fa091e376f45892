"""`wulin pal`: Chinese Paladin through SDLPAL."""

from collections.abc import Callable

from cyclopts import App, Group

from wulin.pal.engine_setup import bridge, demo, doctor
from wulin.pal.history import compare, list_, replay, report, transcript
from wulin.pal.measuring import measure
from wulin.pal.playing import do, new, play, stop

SUBCOMMANDS: dict[str, list[Callable[..., object]]] = {
    "Attach an engine": [demo, bridge, doctor],
    "Play": [new, play, do, stop],
    "Compare players": [measure],
    "Look back": [list_, report, transcript, compare, replay],
}

command = App(name="pal", help="Play Chinese Paladin through SDLPAL.")
for order, (title, functions) in enumerate(SUBCOMMANDS.items()):
    group = Group(title, sort_key=order)
    for place, function in enumerate(functions):
        command.command(function, group=group, sort_key=place)
