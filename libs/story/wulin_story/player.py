"""The `player` entity, which takes one letter at a time."""

from collections.abc import Sequence
from typing import assert_never

from msgspec import UNSET
from msgspec.structs import replace

from wulin_schemas import player as events
from wulin_schemas.ids import content_hash, derive_id
from wulin_schemas.player import LetterOpened, PlayerEvent, Verdict
from wulin_schemas.problems import Refusal
from wulin_schemas.world import World
from wulin_story import commands, opening, timers
from wulin_story.conditions import is_extended
from wulin_story.progress import advance, with_milestones
from wulin_story.rules import STORY_RULES, StoryRules, rules_for
from wulin_story.source.findings import advice
from wulin_story.state import Memory, OpenDuel, Player, Round, Timer, Turn
from wulin_story.tools import Standing, judge, result_of


def initial() -> Player:
    return Player()


def decide(
    command: commands.Command, state: Player, rules: StoryRules | None = None
) -> Sequence[PlayerEvent]:
    if rules is None:
        world = getattr(command, "world", None)
        rules = rules_for(extended=state.extended or (world is not None and is_extended(world)))
    return [replace(event, rules=rules.version) for event in _decide(command, state, rules)]


def _decide(command: commands.Command, state: Player, rules: StoryRules) -> Sequence[PlayerEvent]:
    match command:
        case commands.OpenLetter():
            return opening.open_letter(command, state, rules)
        case commands.DelayLetter():
            return opening.delay_letter(command, state, rules)
        case commands.SetTimers() | commands.FireTimer() if (
            not rules.extended or command.edition < state.edition
        ):
            return []
        case commands.SetTimers():
            return timers.set_timers(command, state)
        case commands.FireTimer():
            return timers.fire(command, state, rules)
        case commands.SetAside(aside):
            return [aside] if state.turn_of(aside.letter) and state.blocked else []
        case commands.CondenseMemory(condensed):
            full = len(state.memory_of(condensed.character).exchanges) >= rules.max_exchanges
            return [condensed] if full and state.turn_of(condensed.letter) else []
        case commands.RecordAnswer():
            return _record_answer(command, state, rules)
        case commands.WriteReply():
            return _write_reply(command, state)
        case commands.HoldLetter():
            return _hold(command, state)
        case commands.SettleDuel():
            return _settle(command, state)
        case commands.Grant():
            return _grant(command, state)
        case commands.Reset():
            return [events.ProgressReset()]
        case commands.Block(blocked):
            change = events.PlayerBlocked() if blocked else events.PlayerUnblocked()
            return [] if blocked == state.blocked else [change]
        case _:
            assert_never(command)


def standing_of(
    state: Player, turn: Turn, world: World, rules: StoryRules = STORY_RULES.current
) -> Standing:
    duelling = state.bout is not None
    return Standing(world, turn.opened.character, state.progress, turn.results, duelling, rules)


def _record_answer(
    command: commands.RecordAnswer, state: Player, rules: StoryRules
) -> list[PlayerEvent]:
    answer = command.answer
    turn = state.turn_of(answer.letter)
    if turn is None or turn.answered_under(rules) or answer.round != len(turn.rounds):
        return []
    # The ciphertext has a random nonce, so no player can foresee the match's id, or its seed.
    match = derive_id("duel", content_hash(answer.content.ciphertext))
    verdicts = judge(answer.calls, standing_of(state, turn, command.world, rules), match)
    return with_milestones([answer, *verdicts], command.world, state.progress)


def _write_reply(command: commands.WriteReply, state: Player) -> list[PlayerEvent]:
    if command.occasion in ("first", "nudge"):
        return []
    if command.occasion == "duel":
        opened = state.bout.challenge if state.bout and state.bout.outcome else None
    else:
        opened = state.turn.opened if state.turn else None
    if opened is None or opened.letter != command.answers:
        return []
    return [
        events.ReplyWritten(number=state.replies + 1, character=opened.character, **vars(command))
    ]


def _hold(command: commands.HoldLetter, state: Player) -> list[PlayerEvent]:
    held = command.held
    turn = state.turn_of(held.letter)
    if turn is None or turn.held == held.reason:
        return []
    if command.notice is None or state.told_to_wait_on == held.day:
        return [held]
    return [held, *_write_reply(command.notice, state)]


def _settle(command: commands.SettleDuel, state: Player) -> list[PlayerEvent]:
    bout = state.bout
    if bout is None or bout.match != command.match or bout.outcome:
        return []
    terms = command.world.characters[bout.challenge.character].duel
    switch = terms.victory_sets if terms and command.outcome == "won" else None
    settled = events.DuelSettled(match=bout.match, outcome=command.outcome, switch=switch)
    return with_milestones([settled], command.world, state.progress)


def _grant(command: commands.Grant, state: Player) -> list[PlayerEvent]:
    gift, world = command.granted.gift, command.world
    for what, keys, known in (
        ("item", gift.items, world.items),
        ("switch", gift.switches, world.switches),
        ("character", gift.friendship, world.characters),
        ("count", gift.counts or {}, world.counts),
        ("words", gift.words or (), world.words),
    ):
        for key in (key for key in keys if key not in known):
            detail = f"The world has no {what} '{key[:60]}'; {advice(key, known)}"
            raise Refusal("not_in_world", detail)
    for key, number in (gift.counts or {}).items():
        if number > world.counts[key].max:
            raise Refusal("not_in_world", f"The count '{key}' ends at {world.counts[key].max}.")
    granted = replace(
        command.granted, gift=replace(gift, counts=gift.counts or UNSET, words=gift.words or UNSET)
    )
    if advance(state.progress, granted) == state.progress:
        return []
    return with_milestones([granted], world, state.progress)


def evolve(state: Player, event: PlayerEvent) -> Player:
    rules = STORY_RULES[event.rules]
    extended = state.extended or rules.extended
    state = replace(state, progress=advance(state.progress, event), extended=extended)
    match event:
        case events.LetterOpened():
            return _take_up(_arrive(state, event), event)
        case events.LetterDelayed():
            return replace(_arrive(state, event), delayed=(*state.delayed, event))
        case events.TimersChanged():
            started = {
                name: Timer(started_at=event.at, due=due, replies=state.replies)
                for name, due in event.started.items()
            }
            return replace(state, timers=_timers_without(state, *event.cancelled) | started)
        case events.TimerFired():
            written = () if event.timer == timers.DAYS else (event.timer,)
            return replace(
                state,
                timers=_timers_without(state, event.timer),
                first_letters=state.first_letters + written,
            )
        case events.LetterSetAside():
            # Only a reply starts a duel, and this letter will have none.
            unstarted = state.bout and state.bout.challenge.letter == event.letter
            return replace(state, turn=None, bout=None if unstarted else state.bout)
        case events.LetterHeld() if state.turn:
            told_on = state.told_to_wait_on if event.reason == "model_unavailable" else event.day
            return replace(
                state, turn=replace(state.turn, held=event.reason), told_to_wait_on=told_on
            )
        case events.MemoryCondensed():
            kept = state.memory_of(event.character).exchanges[-rules.exchanges_kept_by_condensing :]
            memory = Memory(summary=event.summary, exchanges=kept)
            return replace(
                _spend(state, event), memories=state.memories | {event.character: memory}
            )
        case events.AnswerRecorded() if state.turn:
            rounds = (*state.turn.rounds, Round(content=event.content, final=event.final))
            return replace(_spend(state, event), turn=replace(state.turn, rounds=rounds))
        case events.DuelSettled() if state.bout:
            return replace(state, bout=replace(state.bout, outcome=event.outcome))
        case events.ReplyWritten():
            return _close(state, event, rules)
        case events.EndingReached():
            return replace(state, ending_told=False)
        case events.ProgressReset():
            state = replace(state, began_at=None, letters_to={}, timers={}, first_letters=())
            return replace(state, ending_told=False, memories={}, script_from=None, bout=None)
        case events.PlayerBlocked() | events.PlayerUnblocked():
            return replace(state, blocked=isinstance(event, events.PlayerBlocked))
    if isinstance(event, Verdict) and state.turn:
        return _note_verdict(state, state.turn, event)
    return state


def _timers_without(state: Player, *names: str) -> dict[str, Timer]:
    return {name: timer for name, timer in state.timers.items() if name not in names}


def _arrive(state: Player, letter: LetterOpened | events.LetterDelayed) -> Player:
    """A delayed letter comes here twice, and later letters may have passed it."""
    return replace(
        state,
        letters=max(state.letters, letter.letter),
        inbox_sequence=max(state.inbox_sequence, letter.inbox_sequence),
        edition=max(state.edition, letter.edition),
        began_at=state.began_at or letter.received_at,
        nudged=False,
    )


def _take_up(state: Player, opened: LetterOpened) -> Player:
    return replace(
        state,
        letters_to=opening.letters_with(opened, state),
        delayed=tuple(each for each in state.delayed if each.letter != opened.letter),
        turn=Turn(opened=opened),
        script_from=opened if opened.has_script else state.script_from,
    )


def _spend(state: Player, event: events.AnswerRecorded | events.MemoryCondensed) -> Player:
    return replace(state, tokens=(event.day, state.tokens_on(event.day) + event.tokens))


def _note_verdict(state: Player, turn: Turn, verdict: Verdict) -> Player:
    *earlier, last = turn.rounds
    last = replace(last, results=(*last.results, result_of(verdict)))
    state = replace(state, turn=replace(turn, rounds=(*earlier, last)))
    if isinstance(verdict, events.DuelAgreed):
        bout = OpenDuel(match=verdict.match, challenge=turn.opened, script_from=state.script_from)
        return replace(state, bout=bout, script_from=None)
    return state


def _close(state: Player, reply: events.ReplyWritten, rules: StoryRules) -> Player:
    memories = state.memories
    if reply.exchange:
        memory = state.memory_of(reply.character)
        exchanges = (*memory.exchanges, reply.exchange)[-rules.max_exchanges :]
        memories = memories | {reply.character: replace(memory, exchanges=exchanges)}
    return replace(
        state,
        replies=reply.number,
        memories=memories,
        ending_told=state.ending_told or reply.tells_ending,
        nudged=state.nudged or reply.occasion == "nudge",
        turn=None if reply.occasion in ("answer", "away") else state.turn,
        bout=None if reply.occasion == "duel" else state.bout,
    )
