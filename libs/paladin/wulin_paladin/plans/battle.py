"""One member's order. The round is played once the last member has one."""

from wulin_paladin import wire
from wulin_paladin.commands import Apply
from wulin_paladin.game import Game, Plan
from wulin_paladin.outcomes import Outcome, refused
from wulin_paladin.plans import menus, naming, reading


def attack(game: Game, battle: wire.Battle, target: str | None) -> Plan[Outcome]:
    enemy = naming.enemy(battle, target)
    yield from game.press("up")
    yield from game.press("confirm")
    yield from _aim(game, enemy)
    return _ordered(game, battle, f"attack {battle.enemies[enemy].name}")


def cast(game: Game, battle: wire.Battle, order: Apply) -> Plan[Outcome]:
    spell = naming.spell(game.state.party[battle.turn], order.thing, wire.SpellFlag.IN_BATTLE)
    target = _target(game, battle, order, at_enemy=bool(spell.flags & wire.SpellFlag.AT_ENEMY))
    yield from game.press("left")
    yield from game.press("confirm")
    yield from menus.pick_word(game, "spells", spell.id)
    yield from _aim(game, target)
    return _ordered(game, battle, f"cast {spell.name}")


def use_or_throw(game: Game, battle: wire.Battle, order: Apply) -> Plan[Outcome]:
    thrown = order.verb == "throw"
    flag, past = (wire.ItemFlag.THROWABLE, "thrown") if thrown else (wire.ItemFlag.USABLE, "used")
    item = naming.item(game.state, order.thing, flag, past)
    target = _target(game, battle, order, at_enemy=thrown)
    yield from game.press(order.verb)
    yield from menus.pick_word(game, "items", item.id)
    yield from _aim(game, target)
    return _ordered(game, battle, f"{order.verb} {item.name}")


def defend(game: Game, battle: wire.Battle) -> Plan[Outcome]:
    yield from game.press("defend")
    return _ordered(game, battle, "defend")


def flee(game: Game, battle: wire.Battle) -> Plan[Outcome]:
    if battle.boss:
        raise refused("cannot_flee", "There is no fleeing from this battle.")
    yield from game.press("flee")
    # An enemy may speak before the member's turn comes.
    yield from reading.read_on(game, lambda _: not game.heard(wire.Fought))
    if any(fought.result == "fled" for fought in game.heard(wire.Fought)):
        return Outcome("fled", "The party got away.")
    if game.heard(wire.Fought):
        return Outcome("flee_failed", "The battle ended before the party got away.")
    if game.state.wait != "battle":
        return _ordered(game, battle, "flee")
    return Outcome("flee_failed", "The party did not get away, and lost its turn.")


def _target(game: Game, battle: wire.Battle, order: Apply, *, at_enemy: bool) -> int:
    if at_enemy:
        return naming.enemy(battle, order.target)
    return naming.member(game.state, order.target, default=battle.turn)


def _aim(game: Game, index: int) -> Plan[None]:
    """The engine asks only when there is a choice."""
    if game.menu_kind in ("enemy_target", "ally_target"):
        yield from menus.pick(game, game.menu_kind, index)


def _ordered(game: Game, battle: wire.Battle, order: str) -> Outcome:
    return Outcome("ordered", f"{game.before.party[battle.turn].name} was told to {order}.")
