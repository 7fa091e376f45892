"""Reading on through dialog, and through scenes that play by themselves."""

from collections.abc import Callable

from wulin_paladin import wire
from wulin_paladin.game import Game, Plan


def read_on(game: Game, goes_on: Callable[[wire.State], bool] = lambda _: True) -> Plan[None]:
    while game.state.wait in ("dialog", "playing") and goes_on(game.state):
        yield from game.press("confirm" if game.state.wait == "dialog" else wire.WAIT)
