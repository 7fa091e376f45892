"""Wiring a study together, with a server of its own."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import product
from pathlib import Path

from wulin.files import written_whole
from wulin.local.folder import DataFolder
from wulin.local.system import free_ports, run_system
from wulin.outputs import REPORT_PAGE, Output
from wulin.study.editing import Editing, Server
from wulin.study.records import ResultsFolder
from wulin.study.rounds import Rounds
from wulin.study.settings import Study
from wulin.study.summary import summarise
from wulin_names import DEFAULT_LANGUAGE
from wulin_sandbox.house.scale import HouseScale
from wulin_sandbox.saving import SavingPool
from wulin_schemas.study import StudyReport
from wulin_text.safe import as_json
from wulin_viewer.reports.study import study_page

REPORT_HTML, REPORT_JSON = "report.html", "report.json"

_SERVICES = ("arena-sim", "replay-store", "gateway")
_LAST_SERVER_DIES_S = 5


async def run_study(
    study: Study,
    study_folder: Path,
    folder: ResultsFolder,
    server: Server,
    *,
    workers: int,
    tell: Callable[[str], None],
    language: str = DEFAULT_LANGUAGE,
    keep_going: bool = False,
) -> StudyReport:
    """Runs whatever is left of it, and writes its report. The caller has claimed `folder`."""
    page, scale = Output(folder.path / REPORT_HTML, REPORT_PAGE), HouseScale(study.maps)
    async with SavingPool(workers, folder.matches) as pool:
        rounds = Rounds(
            study=study,
            folder=folder,
            editing=Editing(study, study_folder, server, keep_going),
            pool=pool,
            scale=scale,
            language=language,
            tell=tell,
        )
        order = product(range(1, study.repeats + 1), study.sects)
        runs = [await rounds.play(sect, repeat) for repeat, sect in order]
    report = summarise(study, runs, scale.tiers())
    with written_whole(folder.path / REPORT_JSON, private=False) as file:
        file.write(as_json(report).encode())
    examples = {
        (run.report.sect, run.report.repeat, number): games
        for run in runs
        for number, games in run.examples.items()
    }
    page.write_text(study_page(report, examples, language))
    return report


@asynccontextmanager
async def own_server(
    path: Path, workers: int, tell: Callable[[str], None]
) -> AsyncIterator[Server]:
    """It starts when it is first needed. It has no ladder, so no contestant meets another there."""
    address = ""

    async def server() -> str:
        nonlocal address
        if not address:
            tell("Starting the study's own server.")
            data, [port] = DataFolder(path), free_ports(1)
            # After `kill -9`, its processes take a moment to let go of the folder.
            for _ in range(10 * _LAST_SERVER_DIES_S):
                if not (data.exists() and data.is_in_use()):
                    break
                await asyncio.sleep(0.1)
            await stack.enter_async_context(run_system(data, _SERVICES, _settings(port, workers)))
            address = f"http://127.0.0.1:{port}"
        return address

    async with AsyncExitStack() as stack:
        yield server


def _settings(port: int, workers: int) -> dict[str, str]:
    return {
        "WULIN_HOST": "127.0.0.1",
        "WULIN_HTTP_PORT": str(port),
        "WULIN_PUBLIC_URL": f"http://127.0.0.1:{port}",
        "WULIN_WORKERS": str(workers),
        "WULIN_RATE_LIMITS": "false",
        "WULIN_LADDER": "false",
        "WULIN_AWAITED_SERVICES": ",".join(_SERVICES),
    }
