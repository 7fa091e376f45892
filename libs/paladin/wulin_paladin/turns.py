"""From a typed line to the event that records it and the reply that reports it."""

import msgspec

from wulin_paladin import changes, observations, wire
from wulin_paladin.commands import HELP, GoToScene, Note, Question, parse
from wulin_paladin.game import Game, Plan, ask
from wulin_paladin.memory.known_scenes import KnownScenes
from wulin_paladin.outcomes import Halt, Outcome
from wulin_paladin.plans.acting import act
from wulin_paladin.plans.travelling import travel
from wulin_paladin.screenshot import png
from wulin_schemas.ids import derive_id
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import BattleFought, CommandPlayed, ItemGained

DIALOG_PAGE_LINES = 200
_LOOK_RADIUS, _MAP_RADIUS = 6, 20


def question_in(line: str) -> Question | None:
    try:
        command = parse(line)
    except Halt:
        return None
    return command if isinstance(command, Question) else None


def play(
    game: Game, line: str, number: int, known_scenes: KnownScenes | None = None
) -> Plan[CommandPlayed]:
    """Carry out any line that is neither a question nor a note."""
    game.begin_command()
    try:
        action = parse(line)
        assert not isinstance(action, Question | Note)
        if isinstance(action, GoToScene):
            outcome = yield from travel(
                game, known_scenes or KnownScenes(), action.scene, action.monsters
            )
        else:
            outcome = yield from act(game, action)
    except Halt as halt:
        outcome = halt.outcome
    digest = yield from ask("digest", wire.Digest)
    loaded = bool(game.heard(wire.Loaded))
    gains = [] if loaded else [item for item, n in changes.item_changes(game).items() if n > 0]
    return msgspec.structs.replace(
        without_effect(game.state, digest.digest, line, number, outcome),
        inputs=" ".join(game.inputs),
        changes=tuple(changes.describe(game)),
        gained=tuple(ItemGained(*item) for item in gains),
        battles=tuple(BattleFought(news.team, news.result) for news in game.heard(wire.Fought)),
        loads=game.loads,
    )


def without_effect(
    state: wire.State, digest: str, line: str, number: int, outcome: Outcome
) -> CommandPlayed:
    return CommandPlayed(
        number=number,
        command=line,
        status=outcome.status,
        reason=outcome.reason,
        detail=outcome.detail,
        digest=digest,
        situation=_situation(state),
        clock_ms=state.clock_ms,
        scene=state.world.scene if state.world else 0,
    )


def _situation(state: wire.State) -> str:
    # Bystanders move about whatever the player does, so they are left out with the clock.
    world = state.world and msgspec.structs.replace(state.world, events=())
    still = msgspec.structs.replace(state, clock_ms=0, news=(), world=world)
    return derive_id(msgspec.json.encode(still).decode())[:12]


def repeat(game: Game, played: CommandPlayed) -> Plan[str]:
    """Send a recorded command's inputs again, with no planning, and give the digest."""
    game.begin_command()
    for input in played.inputs.split():
        yield from game.send(input)
    return (yield from ask("digest", wire.Digest)).digest


def report(game: Game, played: CommandPlayed) -> Plan[Reply]:
    """`played` is the last command that was carried out or repeated."""
    return msgspec.structs.replace(
        bare_report(played),
        dialog=game.new_lines,
        observation=(yield from observations.observe(game, observations.EVENTS_AFTER_A_COMMAND)),
    )


def bare_report(played: CommandPlayed) -> Reply:
    return Reply(
        status=played.status,
        reason=played.reason,
        detail=played.detail,
        number=played.number,
        changes=played.changes,
    )


def answer(game: Game, question: Question) -> Plan[Reply]:
    try:
        fields = yield from _look_up(game, question)
    except Halt as halt:
        return Reply(status="refused", reason=halt.outcome.reason, detail=halt.outcome.detail)
    return msgspec.structs.replace(Reply(status="done", reason="answered"), **fields)


def _look_up(game: Game, question: Question) -> Plan[dict[str, object]]:
    state = game.state
    match question.topic:
        case "look":
            fields: dict[str, object] = {"observation": (yield from observations.observe(game))}
            if state.wait == "world":
                fields["map"] = observations.draw_map((yield from game.survey()), _LOOK_RADIUS)
            return fields
        case "map":
            return {"map": observations.draw_map((yield from game.survey()), _MAP_RADIUS)}
        case "events":
            return {"events": observations.all_events((yield from game.survey()))}
        case "party":
            texts = yield from observations.descriptions()
            return {"party": tuple(observations.sheet(member, texts) for member in state.party)}
        case "inventory":
            texts = yield from observations.descriptions()
            return {"inventory": tuple(observations.item_view(i, texts) for i in state.inventory)}
        case "dialog":
            lines, first = game.transcript.lines, max(question.number - 1, 0)
            page = tuple(lines[first : first + DIALOG_PAGE_LINES])
            return {"dialog": page, "detail": f"{len(lines)} lines have been said."}
        case "screenshot":
            return {"screenshot": png((yield from ask("screen", wire.Screen)))}
        case "fast on" | "fast off":
            yield from ask(question.topic, wire.State)
            return {"detail": f"Fast-forward is {question.topic.split()[1]}."}
    return {"help": HELP}
