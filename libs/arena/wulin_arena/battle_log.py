"""A match as text of under 2,000 tokens, in machine keys and plain ASCII.

It is told frame by frame if that fits, and otherwise in the shortest spans of frames that do.
"""

from collections import Counter
from itertools import groupby

from wulin_arena.replay import replay
from wulin_schemas.combat import Happening, Recording, Replay, Setup

# At its densest, full of garbled ids, this text takes a token for every 1.7 characters.
MAX_LENGTH = 3200
SPANS_FRAMES = (1, 5, 10, 15, 20, 30, 40, 60, 80, 120, 200, 400, 800)
MAX_PHRASES_PER_LINE = 12
MAX_ID_LENGTH = 22


def battle_log(setup: Setup, recording: Recording) -> str:
    match = replay(setup, recording)
    for span in SPANS_FRAMES:
        told = [(each, said) for each in match.happenings if (said := _phrase(match, each, span))]
        lines = [*_opening(match), *_lines(match, told, span), _closing(match, recording)]
        text = "\n".join(lines) + "\n"
        if len(text) <= MAX_LENGTH:
            break
    return text


def _opening(match: Replay) -> list[str]:
    return [
        f"a ({match.a.key}) against b ({match.b.key}) on {match.map.key}.",
        "Each line: frames, side, its cell, HP and qi after them, and what it did.",
    ]


def _closing(match: Replay, recording: Recording) -> str:
    last = match.frames[-1]
    verdict = f"{match.winner} wins by" if match.winner else "A draw by"
    forfeits = "".join(
        f" {side} forfeited: {script.forfeit}."
        for side, script in (("a", recording.a), ("b", recording.b))
        if script.forfeit
    )
    return (
        f"{verdict} {match.reason} after {recording.frames} frames."
        f" HP left: a {last.a.hp}, b {last.b.hp}.{forfeits}"
    )


def _lines(match: Replay, told: list[tuple[Happening, str]], span: int) -> list[str]:
    lines = []
    for number, group in groupby(told, lambda entry: entry[0].frame // span):
        entries = list(group)
        start, end = number * span, min((number + 1) * span, len(match.frames) - 1)
        when = f"{start}-{end - 1}" if end - start > 1 else str(start)
        for side, pose in (("a", match.frames[end].a), ("b", match.frames[end].b)):
            if did := _actions_text([entry for entry in entries if entry[0].side == side]):
                lines.append(f"{when} {side} ({pose.x},{pose.y}) {pose.hp}hp {pose.qi}qi: {did}")
    return lines


def _actions_text(entries: list[tuple[Happening, str]]) -> str:
    times = Counter(phrase for _, phrase in entries)
    damage: Counter[str] = Counter()
    for happening, phrase in entries:
        damage[phrase] += happening.damage
    phrases = []
    for phrase, count in times.items():
        repeats = f" x{count}" if count > 1 else ""
        total = f" for {damage[phrase]}" if damage[phrase] else ""
        phrases.append(phrase + repeats + total)
    if len(phrases) > MAX_PHRASES_PER_LINE:
        phrases[MAX_PHRASES_PER_LINE:] = [f"{len(phrases) - MAX_PHRASES_PER_LINE} more"]
    return ", ".join(phrases)


def _phrase(match: Replay, happening: Happening, span: int) -> str | None:
    asked = happening.skill
    if happening.unknown_id is not None:
        asked = f"'{ascii(happening.unknown_id)[1:-1][:MAX_ID_LENGTH]}'"
    match happening.kind:
        case "hit":
            return f"{asked} hit"
        case "miss":
            return f"{asked} missed ({happening.reason})"
        case "refused":
            return f"{asked or 'actions'} refused ({happening.reason})"
        case "blocked":
            return f"{asked or 'step'} blocked ({happening.reason})"
        case "status":
            return f"was {happening.status}"
        case "thrown":
            return "was thrown"
        case "wall":
            return "raised a wall"
        # A wind-up that ends within its own line is told by how it ends.
        case "cast" if happening.frame % span + happening.frames >= span:
            return f"{asked} begun"
        case "cast" if not (match.a.skills | match.b.skills)[str(asked)].damage:
            return f"{asked} cast"
    return None
