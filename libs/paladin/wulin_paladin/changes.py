"""What a command changed, in a few words each. The engine only draws most of this."""

from collections import Counter
from collections.abc import Iterable, Iterator

from wulin_paladin import scene_changes, wire
from wulin_paladin.game import Game

_SIGHTS = {
    "film": "a film played",
    "picture": "a picture was shown",
    "shake": "the screen shook",
    "red": "the screen turned red",
}
_STATS = {
    "level": "level",
    "hp": "HP",
    "mp": "MP",
    "max_hp": "max HP",
    "max_mp": "max MP",
    **{stat: stat for stat in ("attack", "magic", "defence", "speed", "luck")},
}


def describe(game: Game) -> Iterator[str]:
    before, after = game.before, game.state
    for fought in game.heard(wire.Fought):
        spoils = f": {fought.exp} exp, {fought.cash} cash" if fought.result == "won" else ""
        yield f"battle {fought.team} {fought.result}{spoils}"
    yield from dict.fromkeys(_SIGHTS[shown.sight] for shown in game.heard(wire.Shown))
    yield from (f"{a.name} had no effect" for a in game.heard(wire.Applied) if not a.worked)
    for loaded in game.heard(wire.Loaded):
        yield f"back at save {loaded.slot}" if loaded.slot in game.saved_slots else "new game"
    if game.heard(wire.Loaded) or not (before.world and after.world):
        return
    yield from scene_changes.describe(before.world, after.world, game.carried_to)
    if before.cash != after.cash:
        yield f"cash {after.cash - before.cash:+}"
    yield from (f"{name} {count:+}" for (_, name), count in item_changes(game).items())
    yield from _party_changes(before.party, after.party)
    if before.battle and after.battle and not game.heard(wire.Fought):
        yield from _battle_changes(before.battle, after.battle)


def item_changes(game: Game) -> dict[tuple[int, str], int]:
    """By id and name. Putting something on is not losing it."""
    counts = _belongings(game.state)
    counts.subtract(_belongings(game.before))
    return {item: count for item, count in counts.items() if count}


def _belongings(state: wire.State) -> Counter[tuple[int, str]]:
    counts: Counter[tuple[int, str]] = Counter()
    for item in (*state.inventory, *(worn for member in state.party for worn in member.equipment)):
        counts[item.id, item.name] += item.count
    return counts


def _party_changes(
    before: tuple[wire.Member, ...], after: tuple[wire.Member, ...]
) -> Iterator[str]:
    earlier = {member.role: member for member in before}
    for member in after:
        if (old := earlier.pop(member.role, None)) is None:
            yield f"{member.name} joined"
            continue
        for stat, label in _STATS.items():
            if gain := getattr(member, stat) - getattr(old, stat):
                yield f"{member.name} {label} {gain:+}"
        told = [
            *_differences(_names(old.spells), _names(member.spells), "learnt", "forgot"),
            *_differences(_names(old.equipment), _names(member.equipment), "put on", "took off"),
            *_differences(old.statuses, member.statuses, "is", "is no longer"),
            *_differences(old.poisons, member.poisons, "is poisoned with", "is rid of"),
        ]
        yield from (f"{member.name} {change}" for change in told)
    yield from (f"{member.name} left" for member in earlier.values())


def _battle_changes(before: wire.Battle, after: wire.Battle) -> Iterator[str]:
    left = {enemy.slot: enemy for enemy in after.enemies}
    for old in before.enemies:
        label = f"{old.name} ({old.slot + 1})"
        if (enemy := left.pop(old.slot, None)) is None:
            yield f"{label} defeated"
            continue
        if enemy.id != old.id:
            yield f"{label} became {enemy.name}"
        if enemy.hp != old.hp:
            yield f"{label} HP {enemy.hp - old.hp:+}"
        for change in _differences(old.statuses, enemy.statuses, "is", "is no longer"):
            yield f"{label} {change}"
    yield from (f"{enemy.name} ({enemy.slot + 1}) appeared" for enemy in left.values())
    if before.hidden != after.hidden:
        yield "the party is hidden" if after.hidden else "the party is no longer hidden"


def _names(things: Iterable[wire.Named]) -> tuple[str, ...]:
    return tuple(thing.name for thing in things)


def _differences(
    before: tuple[str, ...], after: tuple[str, ...], gained: str, lost: str
) -> Iterator[str]:
    yield from (f"{gained} {name}" for name in after if name not in before)
    yield from (f"{lost} {name}" for name in before if name not in after)
