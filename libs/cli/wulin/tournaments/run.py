"""`wulin tournament run`: every script in a folder against every other, with no server."""

import asyncio
import os
import sys
from contextlib import aclosing
from math import ceil
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators
from msgspec.structs import replace

from wulin.fighting.json_report import show_result
from wulin.fighting.options import Workers, language_of
from wulin.fighting.progress import progress_bar
from wulin.options import Flag, JsonOption
from wulin.outputs import REPORT_PAGE, Output
from wulin.printing import say_lines
from wulin.tournaments.folder import list_folder, load_entries
from wulin_arena.rulebook import CURRENT
from wulin_arena.sects import DEFAULT_SECT
from wulin_names import DEFAULT_LANGUAGE
from wulin_sandbox.entrants import map_keys
from wulin_sandbox.pairings import Schedule, play_pairings
from wulin_sandbox.pool import SEEDS, usable_cores
from wulin_sandbox.round_robin import Results
from wulin_sandbox.saving import SavingPool
from wulin_schemas.gauntlet import ALL_MAPS
from wulin_schemas.ids import content_hash
from wulin_schemas.problems import Refusal
from wulin_schemas.round_robin import RoundRobin
from wulin_text import round_robin as words

MOST_SETS = 1000
_USUAL_MATCHES_AN_ENTRY = 96
# Beyond this the table is wider than any terminal.
_MOST_IN_CROSS_TABLE = 64


async def run(
    folder: Path,
    /,
    *,
    seed: int = 1,
    sets: Annotated[
        int | None, Parameter(validator=validators.Number(gte=1, lte=MOST_SETS))
    ] = None,
    maps: Annotated[str, Parameter(name="--map")] = ALL_MAPS,
    sect: str = DEFAULT_SECT,
    recursive: Flag = False,
    workers: Workers = None,
    json: JsonOption = False,
    html: Path | None = None,
    lang: str = DEFAULT_LANGUAGE,
    cache: Path | None = None,
) -> None:
    """Rank every .js file in a folder, with no server.

    Played matches are saved. The same command goes on after Ctrl-C, and plays again only the
    matches of files that have changed.

    Parameters
    ----------
    folder
        Each .js, .mjs or .cjs file in it is an entry. Nothing is written there.
    seed
        The same files and seed give the same standings.
    sets
        How often each pair meets on each map from each side. By default, often enough that an
        entry plays 96 matches.
    maps
        Maps with commas between them, or `all`.
    sect
        For files with no `// sect: NAME` line.
    recursive
        Also take the files in folders inside it, named by their paths.
    html
        Write a report with a replay of each pairing to this file.
    lang
        The report's language: en, ja, zh-Hant or zh-Hans.
    cache
        The folder in which played matches are saved. By default ~/.cache/wulin.
    """
    if seed not in SEEDS:
        raise Refusal("bad_seed", "A seed must fit in 64 bits.")
    chosen_maps, language = map_keys(maps.split(",")), language_of(lang)
    sect = CURRENT.sect(sect.lower()).key
    page = Output(html, REPORT_PAGE) if html else None
    listing = list_folder(folder, recursive=recursive)
    async with SavingPool(workers or usable_cores(), _matches_file(folder, cache)) as pool:
        entrants, broken = await load_entries(pool, listing, sect)
        if not entrants:
            lines = ["No entry loads.", *map(words.broken_line, broken)]
            raise Refusal("no_fighters", "\n".join(lines))
        one_set = 2 * len(chosen_maps) * max(len(entrants) - 1, 1)
        sets = sets or ceil(_USUAL_MATCHES_AN_ENTRY / one_set)
        schedule = Schedule(maps=chosen_maps, sets=sets, seed=seed)
        results = Results(entrants, schedule, language)
        await _play(pool, results, schedule)
    result = replace(results.total(), broken=broken, skipped=listing.skipped)
    if page:
        from wulin_viewer.reports.tournament import tournament_page  # slow to import

        title = os.fsencode(folder.resolve().name).decode(errors="replace")
        page.write_text(tournament_page(title, result, results.examples, language))
    if json:
        show_result(result)
    else:
        _show(result)


async def _play(pool: SavingPool, results: Results, schedule: Schedule) -> None:
    matches = len(results.pairs) * schedule.matches_each
    try:
        with progress_bar(matches, lines_in_logs=True) as advance:
            async with aclosing(play_pairings(pool, results.pairs, schedule, advance)) as pairings:
                async for pairing in pairings:
                    results.add(pairing)
    except asyncio.CancelledError:
        print("Stopped. The same command goes on from here.", file=sys.stderr)
        raise
    pool.forget_unused()
    if pool.reused:
        print(f"{pool.reused:,} of {matches:,} matches were played earlier.", file=sys.stderr)


def _matches_file(folder: Path, cache: Path | None) -> Path:
    """Never among the entries, where an entrant's archive could bring results of its own."""
    cache = cache or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wulin"
    try:
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        detail = f"Played matches cannot be saved in {cache}: {error.strerror}."
        raise Refusal(
            "cannot_save_matches", f"{detail} Name another folder with --cache."
        ) from None
    return cache / f"tournament-{content_hash(os.fsencode(folder.resolve()))[:16]}.sqlite"


def _show(result: RoundRobin) -> None:
    entries, maps = len(result.standings), ", ".join(result.maps)
    summary = f"{entries} entries, {result.matches:,} matches on {maps}, seed {result.seed}."
    if entries == 1:
        summary = "The only entry that loads has nobody to meet, so its rating says nothing."
    lines = [summary, "", *words.standings_lines(result)]
    if entries > _MOST_IN_CROSS_TABLE:
        lines += ["", "The cross table is too wide to print. --html and --json have it."]
    elif entries > 1:
        lines += ["", *words.cross_table_lines(list(result.entries), result.pairings)]
    if remarks := list(words.remarks(result)):
        lines += ["", *remarks]
    say_lines(lines)
