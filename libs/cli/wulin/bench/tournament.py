"""`wulin bench tournament`: what a tournament costs a whole system, and how true Swiss is."""

import random
import sys
from datetime import UTC, datetime, timedelta
from itertools import cycle, product
from statistics import correlation, mean, median
from time import perf_counter
from typing import Annotated

from cyclopts import Parameter, validators

from wulin.bench._report import Count, Figure, Report, compare, show
from wulin.bench._system import System, running, scratch_folder
from wulin.client import Client
from wulin.options import JsonOption
from wulin_arena.rulebook import CURRENT
from wulin_arena.tournament.pairing import Pair, is_paired_by_lot, round_robin_pairs, swiss_pairs
from wulin_arena.tournament.rules import TOURNAMENT_RULES
from wulin_arena.tournament.table import MEAN_RATING, Meeting, standings
from wulin_client.tournaments import Tournaments
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.tournament import Format
from wulin_schemas.tournament_views import TournamentOrder

_FORMATS: tuple[Format, ...] = ("round_robin", "swiss")
_EVERY_MAP = len(CURRENT.maps)
_SPREADS = (60, 250)
_CHALLENGE_EVERY_S = 5

Size = Annotated[int, Parameter(validator=validators.Number(gte=4))]


async def command(
    *,
    entries: Size = 64,
    format: Format = "swiss",
    maps: Count = _EVERY_MAP,
    simulated: Count = 10,
    served: bool = True,
    json: JsonOption = False,
) -> None:
    """Hold a tournament of house fighters' copies on a whole system, and simulate both formats.

    Parameters
    ----------
    format
        Of the one on the system.
    maps
        How many of the maps it is played on.
    simulated
        How many fields of known strengths to draw. They play on every map.
    served
        Also play on a system.
    """
    figures = [
        figure
        for each, spread in product(_FORMATS, _SPREADS)
        for figure in _simulate(each, entries, spread, simulated)
    ]
    if not served:
        return show(Report(figures=figures, skipped=["a tournament on a server: --served"]), json)
    order = TournamentOrder(
        name="Bench",
        deadline=datetime.now(UTC) + timedelta(days=1),
        maps=list(CURRENT.maps)[:maps],
        format=format,
    )
    with scratch_folder() as folder:
        async with running(folder) as system:
            held = await _hold(system, order, entries)
    return show(held + Report(figures=figures), json)


async def _hold(system: System, order: TournamentOrder, entries: int) -> Report:
    """From the close of entries to the result, while an entrant challenges now and then."""
    operator_token = system.link.environment["WULIN_OPERATOR_TOKEN"]
    async with Client(system.url, operator_token) as operator, Client(system.url) as entrant:
        tournaments = Tournaments(operator)
        tournament = (await tournaments.open(order)).id
        print(f"Watch it at {system.url}/tournaments/{tournament}", file=sys.stderr)
        for number, model in zip(range(entries), cycle(HOUSE_FIGHTERS.values())):
            await entrant.register(f"Bench {number}", model.sect)
            await entrant.submit(model.code)
            await Tournaments(entrant).enter(tournament)
        before_s, began_s = system.cpu_s(), perf_counter()
        view = await tournaments.close(tournament)
        waits_s: list[float] = []
        while not waits_s or view.status == "playing":
            asked_s = perf_counter()
            await entrant.match(await entrant.challenge("badao_novice"))
            waits_s.append(perf_counter() - asked_s)
            view = await tournaments.view(tournament, _CHALLENGE_EVERY_S)
        took_s = perf_counter() - began_s
        used_s = {name: cpu_s - before_s.get(name, 0) for name, cpu_s in system.cpu_s().items()}
    title, all_s = f"{entries} entries, {view.format}", sum(used_s.values())
    workers_s = used_s["arena-sim's workers"]
    return Report(
        rows=[compare(f"{title}: the whole system", "its workers", "CPU s", [all_s], [workers_s])],
        figures=[
            Figure(f"{title}: played", view.matches_played, "matches"),
            Figure(f"{title}: by the clock", took_s, "s"),
            Figure(f"{title}: a challenge meanwhile, median", median(waits_s), "s"),
        ],
    )


def _simulate(format: Format, entries: int, spread: int, fields: int) -> list[Figure]:
    held, correlations = [], []
    for seed in range(fields):
        draw = random.Random(seed)
        strengths = [draw.gauss(0, spread) for _ in range(entries)]
        truth = {str(n): MEAN_RATING + s - mean(strengths) for n, s in enumerate(strengths)}
        placings = standings(truth, simulated_meetings(format, truth, draw))
        held += [each.low <= truth[each.entry] <= each.high for each in placings]
        true_order = sorted(truth, key=lambda entry: -truth[entry])
        true_places = [true_order.index(each.entry) for each in placings]
        correlations.append(correlation(range(entries), true_places))
    title = f"{entries} simulated entries, {format}, deviation {spread}"
    return [
        Figure(f"{title}: rank correlation with the truth", mean(correlations), "mean"),
        Figure(f"{title}: intervals that hold the truth", 100 * mean(held), "percent"),
    ]


def simulated_meetings(
    format: Format, truth: dict[str, float], draw: random.Random
) -> list[Meeting]:
    size, matches = len(truth), 2 * _EVERY_MAP
    swiss_rounds = (size - 1).bit_length() + TOURNAMENT_RULES.current.extra_swiss_rounds
    meetings: list[Meeting] = []

    def pairs(number: int) -> list[Pair]:
        if format == "round_robin":
            return round_robin_pairs(list(truth), number)
        if is_paired_by_lot(number):
            order = draw.sample(list(truth), size)
        else:
            order = [placing.entry for placing in standings(truth, meetings)]
        return swiss_pairs(order, [(each.first, each.second) for each in meetings])

    rounds = size - 1 + size % 2 if format == "round_robin" else min(swiss_rounds, size // 2)
    for number in range(1, rounds + 1):
        for first, second in pairs(number):
            chance = 1 / (1 + 10 ** ((truth[second] - truth[first]) / 400))
            wins = sum(draw.random() < chance for _ in range(matches))
            meetings.append(Meeting(first, second, wins=wins, losses=matches - wins))
    return meetings
