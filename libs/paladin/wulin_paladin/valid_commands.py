"""The forms of an observation's `actions`, filled in with what is there."""

from collections.abc import Iterator, Sequence

from wulin_schemas.paladin import EventView, ItemView, MemberSheet, Observation, SceneView

_SIDES = ("north", "south", "east", "west")


def valid_commands(
    seen: Observation,
    events: Sequence[EventView] = (),
    inventory: Sequence[ItemView] = (),
    party: Sequence[MemberSheet] = (),
    scenes: Sequence[SceneView] = (),
) -> list[str]:
    """Commands that make sense now. Whether one has any effect is for the game to say.

    The last four arguments are the answers to the questions of the same names.
    """
    verbs = {action.split()[0] for action in seen.actions}
    commands: list[str] = [v for v in ("advance", "defend", "flee", "cancel") if v in verbs]
    if seen.menu:
        commands += _in_menu(seen, verbs)
    elif seen.mode == "battle":
        commands += _in_battle(seen, inventory, party)
    elif seen.mode == "world":
        commands += _in_world(seen, events, inventory, party)
        commands += [f"goto scene {each.scene}" for each in scenes if each.scene != seen.scene]
        commands += [f"{verb} 1" for verb in ("save", "load") if verb in verbs]
    return commands


def _in_menu(seen: Observation, verbs: set[str]) -> Iterator[str]:
    verb = next((verb for verb in ("buy", "sell", "choose") if verb in verbs), None)
    for option in seen.menu.options if seen.menu and verb else ():
        if option.enabled and (verb != "buy" or (option.price or 0) <= (seen.cash or 0)):
            yield f"{verb} {option.number if verb == 'choose' else option.name}"


def _in_battle(
    seen: Observation, inventory: Sequence[ItemView], party: Sequence[MemberSheet]
) -> Iterator[str]:
    assert seen.battle
    enemies = [enemy.number for enemy in seen.battle.enemies]
    yield from (f"attack {enemy}" for enemy in enemies)
    aims: dict[str, Sequence[object]] = {"enemy": enemies, "member": [m.name for m in seen.party]}
    targets = {spell.name: spell.target for member in party for spell in member.spells}
    for spell in seen.battle.spells:
        aimed = [f"cast {spell} on {aim}" for aim in aims.get(targets[spell], ())]
        yield from aimed or [f"cast {spell}"]
    for item in inventory:
        if "throw" in item.can:
            yield from (f"throw {item.name} at {enemy}" for enemy in enemies)
        if "use" in item.can:
            yield from (f"use {item.name} on {member.name}" for member in seen.party)


def _in_world(
    seen: Observation,
    events: Sequence[EventView],
    inventory: Sequence[ItemView],
    party: Sequence[MemberSheet],
) -> Iterator[str]:
    near = [event for event in events if event.reachable]
    for event in near:
        if event.kind == "movable":
            yield from (f"interact {event.id} from {side}" for side in _SIDES)
        elif event.kind != "object":
            yield f"interact {event.id}"
    members = [member.name for member in seen.party]
    faced = [e.id for e in near if e.kind in ("person", "searchable", "movable", "object")]
    for item in inventory:
        if "use" in item.can:
            yield from (f"use {item.name} on {target}" for target in (*members, *faced))
        if "equip" in item.can:
            yield from (f"equip {item.name} on {member}" for member in members)
    cures = (s for m in party for s in m.spells if s.mp <= m.mp[0] and m.hp[0])
    for name, target in dict.fromkeys((spell.name, spell.target) for spell in cures):
        if target == "member":
            yield from (f"cast {name} on {member}" for member in members)
        elif target == "party":
            yield f"cast {name}"
