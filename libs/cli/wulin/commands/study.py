"""`wulin study`: compare agents by how well they write and improve a fighter."""

import asyncio
import shlex
import sys
from importlib.resources import files
from pathlib import Path

from cyclopts import App

from wulin.fighting.options import Workers, language_of
from wulin.options import Flag, JsonOption
from wulin.printing import say, say_json, say_lines
from wulin_names import DEFAULT_LANGUAGE
from wulin_sandbox.pool import usable_cores
from wulin_schemas.problems import Refusal
from wulin_text.safe import printable_line
from wulin_text.study import study_lines

STUDY_FILE = "study.toml"
_AGENT_FILE = "scripted_agent.py"

command = App(name="study", help="Compare agents by how well they write and improve a fighter.")


@command.command
def new(path: Path = Path(), /) -> None:
    """Write an example that runs at once, with three scripted contestants and no key.

    Parameters
    ----------
    path
        A folder for study.toml, or the name of a .toml file. Nothing is overwritten.
    """
    study = path if path.suffix.lower() == ".toml" else path / STUDY_FILE
    example = files("wulin.study") / "example"
    agent, script = study.with_name(_AGENT_FILE), (example / _AGENT_FILE).read_bytes()
    has_script = agent.is_file() and agent.read_bytes() == script
    for file in [study] if has_script else [study, agent]:
        if file.exists() or file.is_symlink():
            raise Refusal("file_exists", f"{file} already exists. Choose another folder.")
    study.parent.mkdir(parents=True, exist_ok=True)
    agent.write_bytes(script)
    study.write_bytes((example / STUDY_FILE).read_bytes())
    say(f"Wrote {study} and {agent}. Now try:\n\n  wulin study run {shlex.quote(str(study))}")


@command.command
async def run(
    file: Path = Path(STUDY_FILE),
    /,
    *,
    out: Path | None = None,
    workers: Workers = None,
    keep_going: Flag = False,
    json: JsonOption = False,
    lang: str = DEFAULT_LANGUAGE,
) -> None:
    """Run a study and write its report. The same command goes on after any interruption.

    A terminal agent's command runs as you, in no sandbox, so read a study before you run it.

    Parameters
    ----------
    file
        The study, or its folder.
    out
        The folder for the report, the workspaces and the records. By default NAME-results,
        beside NAME.toml.
    keep_going
        When a model's provider fails, the model loses the rest of its turn, for good. Without
        this the study stops, and the same command goes on with that turn.
    lang
        The report's language: en, ja, zh-Hant or zh-Hans.
    """
    # Slow to import, and `new` needs none of them.
    from wulin.study.records import ResultsFolder
    from wulin.study.running import REPORT_HTML, REPORT_JSON, own_server, run_study
    from wulin.study.settings import read_study

    file = file / STUDY_FILE if file.is_dir() else file
    if not file.is_file():
        raise Refusal("no_study", f"There is no file {file}. `wulin study new` writes an example.")
    study, language, workers = read_study(file), language_of(lang), workers or usable_cores()
    out = out or file.with_name(f"{file.stem}-results")
    folder = ResultsFolder(out, study)
    try:
        with folder.claimed():
            async with own_server(folder.server, workers, _tell) as server:
                report = await run_study(
                    study,
                    file.parent.absolute(),
                    folder,
                    server,
                    workers=workers,
                    tell=_tell,
                    language=language,
                    keep_going=keep_going,
                )
    except asyncio.CancelledError:
        _tell("Stopped. The same command goes on from here.")
        raise
    if json:
        say_json(report)
    else:
        written = f"The report is {out / REPORT_HTML}, with {REPORT_JSON} beside it."
        say_lines([*study_lines(report), "", written])


def _tell(line: str) -> None:
    print(printable_line(line), file=sys.stderr, flush=True)
