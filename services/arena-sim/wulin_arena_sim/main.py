"""arena-sim: settings and wiring."""

from typing import Annotated

import msgspec

from wulin_arena_sim.fairness import MATCHES_IN_LINE, FairPool
from wulin_arena_sim.fighters import Fighters
from wulin_arena_sim.ladder import Ladder
from wulin_arena_sim.match_runner import MatchRunner
from wulin_arena_sim.scheduling import Scheduler
from wulin_arena_sim.tournament_rounds import TournamentRounds
from wulin_arena_sim.tournaments import Tournaments
from wulin_arena_sim.trials import Trials
from wulin_runtime.service import Service
from wulin_sandbox.pool import usable_cores
from wulin_schemas.fighter import (
    FIGHTER,
    ModerateFighter,
    RegisterFighter,
    ReplaceToken,
    SubmitCode,
)
from wulin_schemas.ladder import SetRegistration
from wulin_schemas.match import MATCH, ScheduleChallenge, ScheduleDuel
from wulin_schemas.tournament import (
    CancelTournament,
    CloseEntries,
    EnterTournament,
    IssueInvitations,
    OpenTournament,
    WithdrawEntry,
)
from wulin_schemas.trial import RunGauntlet, RunRematch, RunTrial


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    workers: Annotated[int, msgspec.Meta(ge=1)] = usable_cores()
    """Matches at once, by default one for each core. Slow ones may add as many processes again."""
    ladder: bool = True
    """Whether the ladder schedules rated matches."""
    max_queue: int = 2000
    """Challenges are refused while this many records wait to be played."""


async def wire(service: Service) -> None:
    settings = service.settings(Settings)
    pool = await service.hold(FairPool(settings.workers))

    fighters = Fighters(service, pool)
    service.answer(RegisterFighter, fighters.register)
    service.answer(SubmitCode, fighters.submit)
    service.answer(ReplaceToken, fighters.change)
    service.answer(ModerateFighter, fighters.change)
    service.answer(SetRegistration, fighters.set_registration)

    trials = Trials(service, pool)
    service.answer(RunTrial, trials.run)
    service.answer(RunGauntlet, trials.gauntlet)
    service.answer(RunRematch, trials.rematch)

    slots = 2 * settings.workers + MATCHES_IN_LINE
    playing = service.react("play", MATCH, MatchRunner(service, pool).on_event, slots)
    scheduler = Scheduler(service, pool, lambda: playing.lag >= settings.max_queue)
    service.answer(ScheduleChallenge, scheduler.challenge)
    service.answer(ScheduleDuel, scheduler.duel)

    tournaments = Tournaments(service)
    service.answer(OpenTournament, tournaments.open)
    service.answer(IssueInvitations, tournaments.invite)
    service.answer(EnterTournament, tournaments.enter)
    service.answer(WithdrawEntry, tournaments.withdraw)
    service.answer(CloseEntries, tournaments.close_early)
    service.answer(CancelTournament, tournaments.cancel)
    service.run(TournamentRounds(service, tournaments).run)

    await fighters.install_house()
    await scheduler.exhibition()

    if settings.ladder:
        ladder = Ladder(service)
        service.react("place", FIGHTER, ladder.wake)
        service.run(ladder.run)
