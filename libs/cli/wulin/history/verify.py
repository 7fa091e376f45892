"""`wulin audit verify`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators
from rich.console import Console
from rich.progress import Progress

from wulin.files import read_json
from wulin.history.checkpoints import read_checkpoint
from wulin.history.trust import read_trust, witnesses_in_words
from wulin.options import Flag, JsonOption
from wulin.printing import say, say_json
from wulin_audit import verification
from wulin_audit.integrity import chunks_of
from wulin_audit.report import Findings, KeyHandover, Report
from wulin_audit.rule_checks.standings import SavedBoard
from wulin_sandbox.pool import usable_cores
from wulin_schemas.problems import Refusal

EXIT_STATUS = {"whole": 0, "broken": 1, "forged": 1, "unconfirmed": 3}
_SHOWN = 20
_VERDICTS = {
    "whole": "WHOLE: every check passed.",
    "unconfirmed": "UNCONFIRMED: nothing is forged, but not everything could be confirmed.",
    "forged": "FORGED: the seals hold, but the rules cannot have made this history.",
}
_CANNOT_CHECK = "UNCONFIRMED: cannot check what a later release wrote; upgrade wulin and run again."


def verify(
    file: Path,
    *,
    key: str | None = None,
    policy: Path | None = None,
    allow_unwitnessed: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 0,
    since: Path | None = None,
    leaderboard: Path | None = None,
    rerun: Flag = False,
    workers: Annotated[int | None, Parameter(validator=validators.Number(gte=1, lte=1024))] = None,
    seals_only: Flag = False,
    json: JsonOption = False,
) -> None:
    """Check an export. Exits 0 if it is whole, 1 if broken or forged, and 3 if unconfirmed.

    A history with events or rules of a later release is unconfirmed: upgrade wulin.

    Parameters
    ----------
    file
        The export.
    key
        The log's public key, or a file that holds it.
    policy
        The witnesses that you trust, and their quorum. Its `log` line can replace --key.
    allow_unwitnessed
        How many of the newest records may lack the quorum.
    since
        A checkpoint, a receipt or a witness's evidence that you kept. The export must extend it.
    leaderboard
        A reply of /api/v1/leaderboard that you saved. The matches must lead to it.
    rerun
        Run the fighters' code again. The export must have been made --with-code.
    workers
        Processes for --rerun. The default is one for each core.
    seals_only
        Check that the file is what was sealed, and not what it means.
    """
    if seals_only and (rerun or leaderboard):
        raise Refusal("bad_flags", "--seals-only leaves out what --rerun and --leaderboard need.")
    public_key, witnesses = read_trust(key, policy)
    console = Console(stderr=True)
    with (
        file.open("rb") as export,
        Progress(console=console, transient=True, disable=not console.is_terminal) as bars,
    ):
        size_bytes = file.stat().st_size
        reading = (
            bars.wrap_file(export, size_bytes, description="Reading") if size_bytes else export
        )
        playing = bars.add_task("Running matches again", visible=False)

        def show_progress(done: int, total: int) -> None:
            bars.update(playing, completed=done, total=total, visible=True)
            if not console.is_terminal and done * 10 // total > (done - 1) * 10 // total:
                print(f"{done} of {total} matches", file=sys.stderr)

        report = verification.verify(
            chunks_of(reading),
            public_key,
            policy=witnesses,
            allow_unwitnessed=allow_unwitnessed,
            since=read_checkpoint(since) if since else None,
            saved_board=_saved_board(leaderboard) if leaderboard else None,
            check_rules=not seals_only,
            rerun_workers=(workers or usable_cores()) if rerun else 0,
            progress=show_progress,
        )
    if json:
        say_json(report)
    else:
        say(_in_words(report, seals_only, rerun))
    sys.exit(EXIT_STATUS[report.verdict])


def _saved_board(path: Path) -> SavedBoard:
    return read_json(path, SavedBoard, "bad_leaderboard", "a saved leaderboard")


def _in_words(report: Report, seals_only: bool, rerun: bool) -> str:
    if broken := report.broken:
        unread = (broken.code, broken.line) == ("bad_line", 1)
        hint = " If the file is compressed, unpack it first." if unread else ""
        return f"BROKEN{f' at line {broken.line}' if broken.line else ''}: {broken.detail}{hint}"
    checked = report.checked
    lines = [f"Seals      {checked.records} records under {checked.checkpoints} checkpoints"]
    lines += map(_handover_in_words, report.handovers)
    if checked.kept_checkpoints:
        lines.append("Since      it extends the checkpoint that you kept")
    if witnessed := report.witnessed:
        covered = f"the quorum covers {witnessed.records} of {checked.records} records"
        lines += [f"Witnesses  {covered}", *witnesses_in_words(witnessed)]
    if not seals_only:
        standings = f"{checked.standings} compared" if checked.standings else "none to compare"
        code = f"{checked.matches_rerun} matches run again" if rerun else "not run (--rerun)"
        lines += [
            f"Matches    {checked.matches} folded, {checked.diagnoses} diagnoses",
            f"Ladder     {checked.ladder_rounds} rounds",
            f"Tournament {checked.tournament_rounds} rounds, {checked.tournaments_finished} ended",
            f"Standings  {standings}",
            f"Story      {checked.tool_calls} tool calls",
            f"Code       {code}",
        ]
    lines += _section("Scheduled and never played", report.never_played)
    lines += _unplayed_in_words(report)
    lines += _section(
        "Watchdog forfeits that run well within their limits", report.doubtful_forfeits
    )
    lines += _section("Unconfirmed", report.unconfirmed)
    lines += _section("Forged", report.forged)
    too_new = report.needs_upgrade and report.verdict == "unconfirmed"
    return "\n".join([*lines, "", _CANNOT_CHECK if too_new else _VERDICTS[report.verdict]])


def _section(title: str, findings: Findings) -> list[str]:
    if not findings.count:
        return []
    shown = findings.listed[:_SHOWN]
    places = (", ".join(filter(None, (f"record {f.position}", f.entity))) for f in shown)
    rows = [f"  {at}: {f.detail}".replace("\n", " ") for at, f in zip(places, shown, strict=True)]
    more = [f"  and {findings.count - len(shown)} more (--json)"] * (findings.count > len(shown))
    return ["", f"{title}: {findings.count}", *rows, *more]


def _unplayed_in_words(report: Report) -> list[str]:
    total, rows = report.unplayed, report.unplayed_by_fighter
    if not total.gaps + total.backlog:
        return []
    title = f"Of those, {total.gaps} were passed over for an hour or more, and {total.backlog} wait"
    shown = [f"  {r.fighter}: {r.gaps} passed over, {r.backlog} waiting" for r in rows[:_SHOWN]]
    more = [f"  and {len(rows) - _SHOWN} more (--json)"] * (len(rows) > _SHOWN)
    return ["", title, *shown, *more]


def _handover_in_words(handover: KeyHandover) -> str:
    if handover.lost is None:
        return f"Key        rotated after record {handover.size}, to {handover.key}"
    return f"RESTORED   at record {handover.size}, giving up {handover.lost} sealed records"
