"""The guarantees. Each compares what the clients were told with the evidence, and yields faults."""

from collections import Counter

from tests.chaos.outside import MODEL_FRIENDSHIP
from tests.chaos.playthroughs import each_command_was_played_once
from tests.chaos.timers import each_timer_fired_once
from tests.chaos.tournaments import each_tournament_was_played_out_once
from wulin_schemas.fighter import CodeSubmitted
from wulin_schemas.inbox import LetterReceived
from wulin_schemas.match import MatchPlayed, MatchScheduled
from wulin_schemas.player import ReplyWritten


def nothing_acknowledged_is_lost(told, seen):
    for fighter, versions in told.versions.items():
        for version in set(versions) - set(_versions(seen, fighter)):
            yield f"fighter {fighter} lacks the code of its version {version[0]}"
    for match in {*seen.events["match"], *(m for ms in told.challenges.values() for m in ms)}:
        played = _of(MatchPlayed, seen.events["match"].get(match, ()))
        if not played:
            yield f"match {match} was never played"
        elif told.digests.get(match, played[0].recording.digest) != played[0].recording.digest:
            yield f"match {match} has another result than the client saw"
        elif played[0].purpose != "ladder" and not seen.events["diagnosis"].get(match):
            yield f"match {match} has no diagnosis"
    answered = {answers for _, answers, _ in seen.mailed}
    for address, letters in told.letters.items():
        for letter in letters:
            if letter not in seen.inboxes.get(address, ()):
                yield f"letter {letter} is not in the log"
            elif letter not in answered:
                yield f"letter {letter} got no reply"
    for fighter, numbers in told.posted.items():
        for number in set(numbers) - set(_answered(seen, f"fighter:{fighter}")):
            yield f"letter {number} of fighter {fighter} got no reply"
    for failure in seen.parked:
        yield f"record {failure.sequence} is parked: {failure.error}"


def nothing_took_effect_twice(told, seen):
    for fighter, versions in told.versions.items():
        if (stored := len(_versions(seen, fighter))) > len(versions):
            yield f"fighter {fighter} has {stored} versions for {len(versions)} submissions"
    scheduled = [e for events in seen.events["match"].values() for e in _of(MatchScheduled, events)]
    challenges = Counter(match.a.fighter for match in scheduled if match.purpose == "challenge")
    for fighter, stored in challenges.items():
        if stored > len(told.challenges.get(fighter, ())):
            yield f"fighter {fighter} has {stored} matches, more than it asked for"
    for kind in ("match", "diagnosis"):
        for entity, events in seen.events[kind].items():
            for name in _repeated(type(event).__name__ for event in events):
                yield f"{kind} {entity} has {name} twice"
    yield from _letters_twice(told, seen)


def _letters_twice(told, seen):
    for address, letters in seen.inboxes.items():
        for letter in _repeated(letters):
            yield f"letter {letter} is in the log twice"
        if seen.friendship.get(address, 0) > _earned(told, address):
            yield f"{address} has friendship {seen.friendship[address]}, more than was earned"
    for fighter, numbers in told.posted.items():
        inbox = seen.events["inbox"].get(seen.players.get(f"fighter:{fighter}"), ())
        if len(_of(LetterReceived, inbox)) > len(numbers):
            yield f"fighter {fighter} has more letters than it wrote"
    for address in seen.players:
        for number in _repeated(_answered(seen, address)):
            yield f"letter {number} of {address} was answered twice"
    # SMTP cannot deliver exactly once, so a copy under the same Message-ID is the same reply.
    for letter in _repeated(answers for _, answers, _ in set(seen.mailed) if answers):
        yield f"letter {letter} got two different replies"


def letters_were_answered_in_order(told, seen):
    for address in seen.players:
        if (numbers := _answered(seen, address)) != sorted(numbers):
            yield f"{address} was answered in the order {numbers}"
    arrived = list(dict.fromkeys(answers for _, answers, _ in seen.mailed))
    for address, letters in told.letters.items():
        if [a for a in arrived if a in letters] != [sent for sent in letters if sent in arrived]:
            yield f"replies reached {address} out of order"


def every_replica_shows_the_rebuilt_standings(told, seen):
    rebuilt = seen.standings["rebuilt"]
    if not any(fighter["matches"] for fighter in rebuilt["fighters"]):
        yield "no rated match was played, so there is nothing to compare"
    for replica, standings in seen.standings.items():
        if standings != rebuilt:
            yield f"{replica} differs from a rebuild"


def the_audit_passes(told, seen):
    if seen.audit["verdict"] != "whole":
        yield f"the audit says: {seen.audit['verdict']} {seen.audit.get('broken') or ''}"
        for section in ("forged", "unconfirmed", "doubtful_forfeits"):
            for finding in seen.audit.get(section, {}).get("listed", ()):
                yield f"{section}: {finding['entity']}: {finding['detail']}"
    elif seen.audit["checked"]["records"] < seen.records:
        yield f"the audit covers {seen.audit['checked']['records']} of {seen.records} records"


def every_refusal_was_a_passing_one(told, seen):
    yield from told.surprises
    yield from seen.violations


def the_model_answered_every_letter(told, seen):
    """An outage must delay a letter, and never cost it the model's answer or its tools."""
    for address in told.letters:
        if (friendship := seen.friendship.get(address, 0)) < (earned := _earned(told, address)):
            yield f"{address} has friendship {friendship}, and the model would give {earned}"


CHECKS = [
    nothing_acknowledged_is_lost,
    nothing_took_effect_twice,
    letters_were_answered_in_order,
    every_replica_shows_the_rebuilt_standings,
    the_audit_passes,
    every_refusal_was_a_passing_one,
]
EXTRA_CHECKS = {
    "model": the_model_answered_every_letter,
    "tournaments": each_tournament_was_played_out_once,
    "timers": each_timer_fired_once,
    "playthroughs": each_command_was_played_once,
}


def check(told, seen):
    extra = [each for name, each in EXTRA_CHECKS.items() if name in told.extras]
    return {each.__name__: sorted(each(told, seen)) for each in CHECKS + extra}


def _earned(told, address):
    if "model" in told.extras:
        return MODEL_FRIENDSHIP * len(told.letters[address])
    # Jack's first scripted answer is worth 2, and each thanks after it 4.
    return max(4 * len(told.letters[address]) - 2, 0)


def _versions(seen, fighter):
    submitted = _of(CodeSubmitted, seen.events["fighter"].get(fighter, ()))
    return [(event.code_version, event.code_hash) for event in submitted]


def _answered(seen, address):
    replies = _of(ReplyWritten, seen.events["player"].get(seen.players.get(address), ()))
    return [reply.answers for reply in replies if reply.occasion in ("answer", "away")]


def _of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def _repeated(things):
    return [thing for thing, times in Counter(things).items() if times > 1]
