"""Finding the item, spell, member, enemy or option that a player named."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from wulin_paladin import wire
from wulin_paladin.commands import fold
from wulin_paladin.outcomes import refused

T = TypeVar("T", bound=wire.Named)

_MOST_LISTED = 12


def find(what: str, word: str, among: Sequence[T], number: Callable[[T], int] | None = None) -> int:
    """Its index. Without `number`, things are numbered by their place, from 1."""
    for index, thing in enumerate(among):
        own_number = number(thing) if number else index + 1
        if word.casefold() in (fold(thing.name).casefold(), str(own_number)):
            return index
    names = ", ".join(thing.name for thing in among[:_MOST_LISTED])
    more = ", ..." if len(among) > _MOST_LISTED else ""
    others = f". There is: {names}{more}" if among else ", nor any other"
    raise refused(f"no_such_{what}", f"There is no {what} {word!r} here{others}.")


def item(state: wire.State, word: str, flag: wire.ItemFlag, verb: str) -> wire.Item:
    """Something worn can be used too, as in the game's own menu."""
    worn = [worn for member in state.party for worn in member.equipment]
    held = [*state.inventory, *(worn if state.wait == "world" and verb == "used" else ())]
    found = held[find("item", word, held, lambda item: item.id)]
    if not found.flags & flag:
        raise refused("wrong_item", f"{found.name} cannot be {verb}.")
    return found


def member(state: wire.State, word: str | None, default: int | None = None) -> int:
    if word is not None:
        return find("member", word.removeprefix("member "), state.party)
    if default is None and len(state.party) > 1:
        names = " or ".join(f"on {member.name}" for member in state.party)
        raise refused("needs_target", f"Say on whom: {names}.")
    return default or 0


def enemy(battle: wire.Battle, word: str | None) -> int:
    return find("enemy", word, battle.enemies, lambda enemy: enemy.slot + 1) if word else 0


def spell(caster: wire.Member, word: str, where: wire.SpellFlag) -> wire.Spell:
    found = caster.spells[find("spell", word, caster.spells, lambda spell: spell.id)]
    if not found.flags & where:
        place = "in battle" if where == wire.SpellFlag.IN_BATTLE else "outside battle"
        raise refused("wrong_mode", f"{found.name} cannot be cast {place}.")
    if caster.hp == 0 or "silenced" in caster.statuses:
        raise refused("cannot_cast", f"{caster.name} is {'silenced' if caster.hp else 'down'}.")
    if found.cost > caster.mp:
        detail = f"{found.name} needs {found.cost} MP; {caster.name} has {caster.mp}."
        raise refused("not_enough_mp", detail)
    return found
