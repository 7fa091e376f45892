"""`wulin fight`: matches on this machine, with no server."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from wulin.fighting.diagnosis_report import DiagnosisReport
from wulin.fighting.entrants import Entrant, check_both, entrant, opponents
from wulin.fighting.gauntlet_report import show_gauntlet
from wulin.fighting.json_report import JsonReport, show_result
from wulin.fighting.options import MOST_WORKERS as MOST_WORKERS
from wulin.fighting.options import Workers, language_of
from wulin.fighting.progress import progress_bar
from wulin.fighting.report import Report
from wulin.options import Flag, JsonOption, Repeated
from wulin.outputs import REPLAY_PAGE, Output
from wulin_arena.battle_log import battle_log
from wulin_arena.comparison import MOST_PAIRS
from wulin_arena.diagnose import diagnose
from wulin_arena.maps import DEFAULT_MAP
from wulin_arena.replay import replay
from wulin_arena.review.match import review
from wulin_names import DEFAULT_LANGUAGE, names
from wulin_names.explain import explain
from wulin_names.review import explain_review
from wulin_sandbox.entrants import check_entrants, map_keys
from wulin_sandbox.gauntlet import Plan, play_gauntlet
from wulin_sandbox.pool import Pool, require_playable, usable_cores
from wulin_sandbox.series import play_series
from wulin_schemas.combat import Recording, Setup
from wulin_schemas.gauntlet import DEFAULT_MARGIN, DEFAULT_MATCHES, WHOLE_HOUSE
from wulin_schemas.problems import Refusal
from wulin_schemas.review import Review
from wulin_schemas.series import Diagnoses, Series

# An error exits with 1, and by custom 2 means bad usage.
EXIT_STATUSES = {"better": 0, "worse": 3, "same": 4, "undecided": 5}


async def command(
    a: str,
    b: str | None = None,
    /,
    *,
    vs: Annotated[Repeated, Parameter(consume_multiple=True)] = (),
    both_sides: Flag = False,
    baseline: str | None = None,
    margin: float | None = None,
    seed: int = 1,
    matches: int | None = None,
    workers: Workers = None,
    sect_a: str | None = None,
    sect_b: str | None = None,
    map_key: Annotated[str, Parameter(name="--map")] = DEFAULT_MAP,
    lang: str = DEFAULT_LANGUAGE,
    json: JsonOption = False,
    log: Flag = False,
    html: Path | None = None,
    frame: Annotated[int | None, Parameter(validator=validators.Number(gte=0))] = None,
) -> None:
    """Play one match and explain it, many for a win rate, or a gauntlet.

    --vs, --both-sides, --baseline or several maps make it a gauntlet. With a baseline, the exit
    status is 0 for better, 3 for worse, 4 for no difference and 5 for undecided.

    Parameters
    ----------
    a
        A JavaScript file, or a house fighter such as badao_master.
    b
        The opponent, likewise. By default chunyang_novice, or in a gauntlet the whole house.
    vs
        A gauntlet's opponents: tiers such as masters, `house`, house fighters, files and folders.
    both_sides
        Play as side b too.
    baseline
        An earlier version. Both play the same seeds, until it is known which is better.
    margin
        The difference in score that counts as none, in points of percent: 5 by default.
    seed
        The same code and seed always give the same match.
    matches
        Play this many, with seeds that count up from --seed. A gauntlet plays 400, or with a
        baseline at most 5,000, rounded up so that each opponent, map and side has as many.
    sect_a
        chunyang, badao, tangmen or shaolin. By default what a `// sect: NAME` line in the file
        says, or else chunyang.
    sect_b
        The opponent's sect, likewise.
    map_key
        huashan, temple, bamboo_grove or ferry. For a gauntlet, several with commas, or `all`.
    lang
        The language of names and rules: en, ja, zh-Hant or zh-Hans.
    log
        Also tell the match as a battle log.
    html
        Write the match to this file, as a replay that opens in a browser. It replaces only an
        earlier replay.
    frame
        The frame at which that replay opens.
    """
    maps, language = map_keys(map_key.split(",")), language_of(lang)
    is_gauntlet = bool(vs) or both_sides or baseline is not None or len(maps) > 1
    if (is_gauntlet or matches is not None) and (log or html):
        flags = "the gauntlet's flags" if is_gauntlet else "--matches"
        raise Refusal("bad_flags", f"--log and --html show one match: leave out {flags}.")
    if frame is not None and not html:
        raise Refusal("bad_flags", "--frame needs --html, whose replay opens there.")
    if margin is not None and baseline is None:
        raise Refusal("bad_flags", "--margin needs a --baseline to compare with.")
    workers = workers or usable_cores()
    if is_gauntlet:
        usual_matches = DEFAULT_MATCHES if baseline is None else MOST_PAIRS
        plan = Plan(
            draft=entrant(a, sect_a),
            baseline=None if baseline is None else entrant(baseline, sect_a),
            opponents=opponents([b, *vs] if b else vs or [WHOLE_HOUSE], sect_b),
            maps=maps,
            sides=("a", "b") if both_sides else ("a",),
            matches=usual_matches if matches is None else matches,
            seed=seed,
            margin=DEFAULT_MARGIN if margin is None else margin,
        )
        await _play_gauntlet(plan, workers, language, json)
        return
    page = Output(html, REPLAY_PAGE) if html else None
    entrants = entrant(a, sect_a), entrant(b or "chunyang_novice", sect_b)
    setup = Setup(seed=seed, map=maps[0], sect_a=entrants[0].sect, sect_b=entrants[1].sect)
    require_playable(setup)
    output = JsonReport(setup) if json else Report(setup, entrants, names(language))

    if matches is not None:
        output.show_series(await _play_many(setup, entrants, matches, workers, language))
        return
    recording, diagnoses = await _play_one(setup, entrants, language)
    reviewed = explain_review(review(setup, recording), language)
    if page:
        page.write_text(_page(setup, entrants, recording, diagnoses, reviewed, frame, language))
    output.show_match(recording, diagnoses, battle_log(setup, recording) if log else None, reviewed)


async def _play_one(
    setup: Setup, entrants: tuple[Entrant, Entrant], language: str
) -> tuple[Recording, Diagnoses]:
    async with Pool(1) as pool:
        await check_both(pool, entrants)
        played = await pool.play(setup, entrants[0].code, entrants[1].code)
    reports = diagnose(setup, played.recording)
    return played.recording, Diagnoses(
        a=explain(reports.a, played.conduct[0], played.transcripts[0], language),
        b=explain(reports.b, played.conduct[1], played.transcripts[1], language),
    )


async def _play_many(
    setup: Setup, entrants: tuple[Entrant, Entrant], matches: int, workers: int, language: str
) -> Series:
    async with Pool(workers) as pool:
        await check_both(pool, entrants)
        with progress_bar(matches) as advance:
            return await play_series(
                pool,
                setup,
                entrants[0].code,
                entrants[1].code,
                matches=matches,
                progress=advance,
                language=language,
            )


async def _play_gauntlet(plan: Plan, workers: int, language: str, json: bool) -> None:
    async with Pool(workers) as pool:
        await check_entrants(pool, plan.entrants)
        with progress_bar(plan.most_matches) as advance:
            gauntlet = await play_gauntlet(pool, plan, progress=advance, language=language)
    if json:
        show_result(gauntlet)
    else:
        show_gauntlet(plan, gauntlet, DiagnosisReport(names(language)))
    if gauntlet.comparison:
        sys.exit(EXIT_STATUSES[gauntlet.comparison.verdict])


def _page(
    setup: Setup,
    entrants: tuple[Entrant, Entrant],
    recording: Recording,
    diagnoses: Diagnoses,
    reviewed: Review,
    frame: int | None,
    language: str,
) -> str:
    from wulin_viewer.offline import offline_page  # slow to import, and seldom wanted

    a, b = (Path(each.label).name for each in entrants)
    return offline_page(
        replay(setup, recording),
        fighters=(a, b),
        diagnoses=(diagnoses.a, diagnoses.b),
        language=language,
        review=reviewed,
        frame=frame,
    )
