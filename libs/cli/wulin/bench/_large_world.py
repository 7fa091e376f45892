"""A made-up world near the limits: 20 quests that can be played in any order, and a shop."""

from collections.abc import Iterator

from wulin_schemas.world import WORLD_FILE

STEPS = 9
REWARD = 5


def large_world(quests: int, ending: str | None) -> dict[str, str]:
    """`ending` is a further condition for winning. With None, there is no step or ending."""
    givers = [f"giver{number}" for number in range(quests)]
    goals = _goals(givers, ending) if ending is not None else ()
    files = {f"characters/{giver}.md": _giver(giver) for giver in givers}
    return files | {
        WORLD_FILE: "\n".join([*_tables(givers), *goals]),
        "characters/mayor.md": _mayor(givers),
    }


def _tables(givers: list[str]) -> Iterator[str]:
    yield "title: A Large Town\npremise: Everybody wants something."
    yield "counts: {coins: {name: coins}}"
    yield "items: {horse: {name: a horse}, boat: {name: a boat}, permit: {name: a permit}}"
    yield "switches:\n  north: x\n  south: x\n  lamp: x"
    yield from (f"  {giver}_{step}: x" for giver in givers for step in range(STEPS))
    yield "words:"
    for number, giver in enumerate(givers):
        yield f"  {giver}: {{accepts: answer {number}, to: {giver}, when: {giver}_2}}"
    # The rewards pay for either of the two, and not for both.
    price = REWARD * len(givers) // 2 + 1
    yield "tools:\n  sell:\n    description: x\n    arguments: {ware: [horse, boat]}"
    yield f"    does: subtract {price} coins, give_item ware"
    for giver in givers:
        yield f"  pay_{giver}:\n    description: x"
        yield f"    does: set_switch {giver}_{STEPS - 1}, add {REWARD} coins"


def _goals(givers: list[str], ending: str) -> Iterator[str]:
    yield "quests:"
    for giver in givers:
        yield f"  {giver}:\n    title: x\n    steps:"
        yield from (f"      s{n}: {{hint: x, done_when: {giver}_{n}}}" for n in range(STEPS))
    yield "endings:\n  late: {title: x, when: days >= 30, text: x}"
    yield f"  won: {{title: x, when: {ending}, text: x}}"


def _giver(giver: str) -> str:
    deeds = {"change_friendship": "not friend", f"set_switch {giver}_0": "friend or lamp"}
    for step in range(1, STEPS - 1):
        riddle = f" and said {giver}" if step == 3 else ""
        deeds[f"set_switch {giver}_{step}"] = f"{giver}_{step - 1}{riddle}"
    deeds[f"pay_{giver}"] = f"{giver}_{STEPS - 2}"
    return _character(deeds, {"change_friendship": "change_friendship 5"})


def _mayor(givers: list[str]) -> str:
    all_done = " and ".join(f"{giver}_{STEPS - 1}" for giver in givers)
    deeds = {
        "set_switch north": f"not south and {all_done}",
        "set_switch south": f"not north and {all_done}",
        "set_switch lamp": "not lamp",
        "clear_switch lamp": "lamp",
        "sell": "north or south",
    }
    permit = "\n## Writes\n- after: 40 days\n- does: give_item permit\nYour permit.\n"
    return _character(deeds, {"sell": "sell horse"}) + permit


def _character(deeds: dict[str, str], calls: dict[str, str]) -> str:
    tools = "".join(f"  - {tool} when {when}\n" for tool, when in deeds.items())
    lines = (f"\n## Says\n- does: {calls.get(tool, tool)}\nSo.\n" for tool in deeds)
    return f"---\nname: x\ntools:\n{tools}---\nYou live here.\n{''.join(lines)}"
