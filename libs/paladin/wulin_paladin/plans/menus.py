"""Moving a menu's cursor, choosing, and trading."""

from wulin_paladin import wire
from wulin_paladin.commands import Trade
from wulin_paladin.game import Game, Plan
from wulin_paladin.outcomes import Outcome, interrupted, refused
from wulin_paladin.plans import naming

YES_WORD = 20
_FULL_STACK = 99
_ENGLISH = {"no": "1", "yes": "2"}
# The menus that a command opens for itself. Any other was opened by the story.
_OUR_OWN = {
    "main",
    "system",
    "caster",
    "items",
    "spells",
    "item_target",
    "equip_target",
    "spell_target",
}


def expect(game: Game, *kinds: str) -> wire.Menu:
    menu = game.state.menu
    if menu is None or menu.kind not in kinds:
        now = f"a {menu.kind} menu" if menu else f"{game.state.wait} mode"
        raise interrupted("unexpected", f"Expected a {kinds[0]} menu, but the game went to {now}.")
    return menu


def pick(game: Game, kind: str, index: int) -> Plan[None]:
    while distance := index - (menu := expect(game, kind)).cursor:
        if menu.columns > 1 and abs(distance) >= menu.columns:
            yield from game.press("down" if distance > 0 else "up")
        else:
            yield from game.press("right" if distance > 0 else "left")
    yield from game.press("confirm")


def pick_word(game: Game, kind: str, word: int) -> Plan[None]:
    options = expect(game, kind).options
    index = next((n for n, o in enumerate(options) if o.id == word and o.enabled), None)
    if index is None:
        yield from close(game)
        raise refused("none_left", "None is left to spare; another member's order may hold it.")
    yield from pick(game, kind, index)


def close(game: Game) -> Plan[None]:
    while game.menu_kind in _OUR_OWN:
        yield from game.press("menu")


def choose(game: Game, menu: wire.Menu, word: str) -> Plan[Outcome]:
    if menu.kind in ("confirm", "quit"):
        word = _ENGLISH.get(word.lower(), word)
    index = naming.find("option", word, menu.options)
    option = menu.options[index]
    if not option.enabled:
        raise refused("option_disabled", f"{option.name} cannot be chosen now.")
    if menu.kind == "shop":
        _check_purchase(game.state, option, 1)
    yield from pick(game, menu.kind, index)
    return Outcome("chosen", f"Chose {option.name}.")


def trade(game: Game, menu: wire.Menu, order: Trade) -> Plan[Outcome]:
    option = menu.options[naming.find("item", order.item, menu.options)]
    if order.verb == "buy":
        _check_purchase(game.state, option, order.count)
    elif not option.enabled:
        raise refused("wrong_item", f"{option.name} cannot be sold.")
    elif (held := _held(game.state, option.id)) < order.count:
        raise refused("none_left", f"The party has only {held} {option.name}.")
    for _ in range(order.count):
        yield from pick_word(game, menu.kind, option.id)
        yield from pick_word(game, "confirm", YES_WORD)
    past = "bought" if order.verb == "buy" else "sold"
    return Outcome(past, f"{past.title()} {order.count} {option.name}.")


def _held(state: wire.State, item: int) -> int:
    return sum(row.count for row in state.inventory if row.id == item)


def _check_purchase(state: wire.State, option: wire.Option, count: int) -> None:
    if (cost := (option.price or 0) * count) > state.cash:
        raise refused("not_enough_cash", f"That costs {cost}; the party has {state.cash}.")
    # The engine would take the money and drop the goods.
    if _held(state, option.id) + count > _FULL_STACK:
        raise refused("bag_full", f"The party can carry {_FULL_STACK} {option.name} at most.")
