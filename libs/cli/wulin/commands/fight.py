"""`wulin fight`: matches on this machine, with no server."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from wulin.fighting.entrants import Entrant, check_both, entrant
from wulin.fighting.json_report import JsonReport
from wulin.fighting.report import Report
from wulin.options import Flag, JsonOption
from wulin.outputs import REPLAY_PAGE, Output
from wulin_arena.battle_log import battle_log
from wulin_arena.diagnose import diagnose
from wulin_arena.maps import DEFAULT_MAP
from wulin_arena.replay import replay
from wulin_names import DEFAULT_LANGUAGE, LANGUAGES, names, negotiate
from wulin_names.explain import explain
from wulin_sandbox.pool import Pool, require_playable, usable_cores
from wulin_sandbox.series import play_series
from wulin_schemas.combat import Recording, Setup
from wulin_schemas.problems import Refusal
from wulin_schemas.series import Diagnoses, Series

MOST_WORKERS = 256


async def command(
    a: str,
    b: str = "chunyang_novice",
    /,
    *,
    seed: int = 1,
    matches: int | None = None,
    workers: Annotated[
        int | None, Parameter(validator=validators.Number(gte=1, lte=MOST_WORKERS))
    ] = None,
    sect_a: str | None = None,
    sect_b: str | None = None,
    map_key: Annotated[str, Parameter(name="--map")] = DEFAULT_MAP,
    lang: str = DEFAULT_LANGUAGE,
    json: JsonOption = False,
    log: Flag = False,
    html: Path | None = None,
) -> None:
    """Play one match and explain it, or play many and give a win rate.

    Parameters
    ----------
    a
        A JavaScript file, or a house fighter such as badao_master.
    b
        The opponent, likewise.
    seed
        The same code and seed always give the same match.
    matches
        Play this many, with seeds that count up from --seed.
    workers
        Processes for --matches. By default, one for each core.
    sect_a
        chunyang, badao, tangmen or shaolin. By default what a `// sect: NAME` line in the file
        says, or else chunyang.
    sect_b
        The opponent's sect, likewise.
    map_key
        huashan, temple, bamboo_grove or ferry.
    lang
        The language of names and rules: en, ja, zh-Hant or zh-Hans.
    log
        Also tell the match as a battle log.
    html
        Write the match to this file, as a replay that opens in a browser. It replaces only an
        earlier replay.
    """
    if matches is not None and (log or html):
        raise Refusal("bad_flags", "--log and --html show one match: leave out --matches.")
    page = Output(html, REPLAY_PAGE) if html else None
    entrants = entrant(a, sect_a), entrant(b, sect_b)
    setup = Setup(seed=seed, map=map_key.lower(), sect_a=entrants[0].sect, sect_b=entrants[1].sect)
    require_playable(setup)
    language = _language(lang)
    output = JsonReport(setup) if json else Report(setup, entrants, names(language))

    if matches is not None:
        workers = workers or usable_cores()
        output.show_series(await _play_many(setup, entrants, matches, workers, language))
        return
    recording, diagnoses = await _play_one(setup, entrants, language)
    if page:
        page.write_text(_page(setup, entrants, recording, diagnoses, language))
    output.show_match(recording, diagnoses, battle_log(setup, recording) if log else None)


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
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    async with Pool(workers) as pool:
        await check_both(pool, entrants)
        with Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal
        ) as bar:
            task = bar.add_task("Fighting", total=matches)
            return await play_series(
                pool,
                setup,
                entrants[0].code,
                entrants[1].code,
                matches=matches,
                progress=lambda played: bar.advance(task, played),
                language=language,
            )


def _page(
    setup: Setup,
    entrants: tuple[Entrant, Entrant],
    recording: Recording,
    diagnoses: Diagnoses,
    language: str,
) -> str:
    from wulin_viewer.offline import offline_page  # slow to import, and seldom wanted

    a, b = (Path(each.label).name for each in entrants)
    return offline_page(
        replay(setup, recording),
        fighters=(a, b),
        diagnoses=(diagnoses.a, diagnoses.b),
        language=language,
    )


def _language(tag: str) -> str:
    language = negotiate(tag)
    if language == DEFAULT_LANGUAGE and not tag.lower().startswith(DEFAULT_LANGUAGE):
        raise Refusal(
            "unknown_language", f"There is no language {tag!r}. Choose from {', '.join(LANGUAGES)}."
        )
    return language
