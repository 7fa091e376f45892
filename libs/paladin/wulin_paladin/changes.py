"""What a command changed, in a few words each. The engine only draws most of this."""

from collections import Counter
from collections.abc import Iterator

from wulin_paladin import wire
from wulin_paladin.game import Game


def describe(game: Game) -> Iterator[str]:
    before, after = game.before, game.state
    for fought in game.heard(wire.Fought):
        spoils = f": {fought.exp} exp, {fought.cash} cash" if fought.result == "won" else ""
        yield f"battle {fought.team} {fought.result}{spoils}"
    for loaded in game.heard(wire.Loaded):
        yield f"back at save {loaded.slot}" if loaded.slot in game.saved_slots else "new game"
    if game.heard(wire.Loaded) or not (before.world and after.world):
        return
    if before.world.scene != after.world.scene:
        yield f"entered scene {after.world.scene}"
    if before.cash != after.cash:
        yield f"cash {after.cash - before.cash:+}"
    yield from (f"{name} {count:+}" for (_, name), count in item_changes(game).items())
    yield from _party_changes(before.party, after.party)
    if before.battle and after.battle and not game.heard(wire.Fought):
        left = {enemy.slot: enemy.hp for enemy in after.battle.enemies}
        for enemy in before.battle.enemies:
            if (hp := left.get(enemy.slot)) != enemy.hp:
                change = "defeated" if hp is None else f"HP {hp - enemy.hp:+}"
                yield f"{enemy.name} ({enemy.slot + 1}) {change}"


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
        gains = {
            "level": member.level - old.level,
            "HP": member.hp - old.hp,
            "MP": member.mp - old.mp,
        }
        yield from (f"{member.name} {stat} {gain:+}" for stat, gain in gains.items() if gain)
        yield from (f"{member.name} learnt {s.name}" for s in member.spells if s not in old.spells)
    yield from (f"{member.name} left" for member in earlier.values())
