"""Which plan carries out a command, in the mode that the game is in."""

from wulin_paladin import wire
from wulin_paladin.commands import (
    Action,
    Apply,
    Approach,
    Attack,
    Choose,
    GoTo,
    Plain,
    Press,
    Slot,
    Trade,
)
from wulin_paladin.game import Game, Plan
from wulin_paladin.observations import valid_actions
from wulin_paladin.outcomes import Outcome, refused
from wulin_paladin.plans import battle, field, menus, reading, walking

_STORY_MENUS = ("confirm", "shop", "sell")


def act(game: Game, action: Action) -> Plan[Outcome]:
    state = game.state
    plan = None
    if isinstance(action, Press):
        return (yield from _press(game, action))
    if action == Plain("advance") and _can_advance(state):
        plan = _advance(game)
    elif state.wait == "world":
        plan = _in_world(game, action)
    elif state.menu:
        plan = _in_menu(game, state.menu, action)
    elif state.wait == "battle" and state.battle:
        plan = _in_battle(game, state.battle, action)
    if plan is None:
        valid = ", ".join(valid_actions(game)) or "nothing"
        raise refused("wrong_mode", f"Not now: the mode is {state.wait}. Valid: {valid}.")
    outcome = yield from plan
    yield from field.leave_menus(game)
    return outcome


def _can_advance(state: wire.State) -> bool:
    """Some commands read their own dialog, so an `advance` after them is no mistake."""
    if state.menu:
        return state.menu.kind in _STORY_MENUS
    return state.wait != "finished"


def _in_world(game: Game, action: Action) -> Plan[Outcome] | None:
    match action:
        case GoTo(cell, monsters):
            return walking.go_to(game, cell, monsters)
        case Approach(event, interact, side, monsters):
            return walking.approach(game, event, interact=interact, side=side, monsters=monsters)
        case Apply("use"):
            return field.use(game, action)
        case Apply("equip"):
            return field.equip(game, action)
        case Apply("cast"):
            return field.cast(game, action)
        case Slot():
            return field.save_or_load(game, action)
    return None


def _in_menu(game: Game, menu: wire.Menu, action: Action) -> Plan[Outcome] | None:
    match action, menu.kind:
        case Choose(option), _:
            return menus.choose(game, menu, option)
        case (Trade("buy") as order, "shop") | (Trade("sell") as order, "sell"):
            return menus.trade(game, menu, order)
        case Plain("cancel"), kind if kind != "title":
            return _cancel(game, kind)
    return None


def _in_battle(game: Game, fight: wire.Battle, action: Action) -> Plan[Outcome] | None:
    match action:
        case Attack(target):
            return battle.attack(game, fight, target)
        case Apply("cast"):
            return battle.cast(game, fight, action)
        case Apply("use" | "throw"):
            return battle.use_or_throw(game, fight, action)
        case Plain("defend"):
            return battle.defend(game, fight)
        case Plain("flee"):
            return battle.flee(game, fight)
    return None


def _press(game: Game, press: Press) -> Plan[Outcome]:
    for input in press.inputs:
        yield from game.press(input)
    if press.inputs[0] == wire.WAIT:
        return Outcome("waited", "Time passed.")
    return Outcome("pressed", f"Pressed {' '.join(press.inputs)}.")


def _advance(game: Game) -> Plan[Outcome]:
    yield from reading.read_on(game)
    yield from field.leave_menus(game)
    if game.state.menu:
        return Outcome("choice", "Stopped at a choice.")
    if not game.inputs:
        return Outcome("advanced", "Nothing is left to read.")
    return Outcome("advanced", "The dialog is over.")


def _cancel(game: Game, kind: str) -> Plan[Outcome]:
    yield from game.press("menu")
    return Outcome("cancelled", f"Closed the {kind} menu.")
