"""Verifying an export from its first byte to its verdict. This needs no server."""

import asyncio
from collections.abc import Iterable
from contextlib import closing

from wulin_audit.integrity import Broken, SealCheck
from wulin_audit.notes import PublicKey
from wulin_audit.report import KeyHandover, Report
from wulin_audit.rerun import Progress, Rerun
from wulin_audit.rule_checks.history import HistoryCheck
from wulin_audit.rule_checks.scratch import open_scratch
from wulin_audit.rule_checks.standings import SavedBoard
from wulin_audit.witnessing.coverage import Coverage, Witnessed
from wulin_audit.witnessing.policy import Policy


def verify(
    chunks: Iterable[bytes],
    key: PublicKey,
    *,
    since: str | None = None,
    saved_board: SavedBoard | None = None,
    check_rules: bool = True,
    rerun_workers: int = 0,
    progress: Progress = lambda done, total: None,
    policy: Policy | None = None,
    allow_unwitnessed: int = 0,
) -> Report:
    """`since` is a checkpoint that was kept. With no `rerun_workers`, no code is run.

    The quorum of the `policy` must cover all but the newest `allow_unwitnessed` records.
    """
    coverage = Coverage(policy or Policy())
    report, seals = Report(), SealCheck(key, since, coverage.take)
    with closing(open_scratch()) as db:
        history = HistoryCheck(db, report, saved_board)
        try:
            for stretch in seals.read(chunks):
                if check_rules:
                    history.take(stretch)
            seals.check_since()
        except Broken as broken:
            # What was found in records that are not proven means nothing.
            return Report(verdict="broken", broken=broken.problem)
        _note_seals(report, seals)
        report.checked.kept_checkpoints = int(since is not None)
        if policy:
            _note_witnesses(report, coverage.of(report.checked.records), allow_unwitnessed)
        if check_rules:
            history.finish(report.checked.records)
        if rerun_workers:
            asyncio.run(
                Rerun(history.arena.matches, history.code, report).run(rerun_workers, progress)
            )
    report.conclude()
    return report


def _note_seals(report: Report, seals: SealCheck) -> None:
    assert seals.checkpoint
    report.checkpoint = seals.checkpoint_note
    report.checked.records, report.checked.checkpoints = seals.checkpoint.size, seals.checkpoints
    for handover in seals.handovers:
        size, abandoned = handover.at.size, handover.abandons
        lost = max(abandoned.size - size, 0) if abandoned else None
        report.handovers.append(KeyHandover(size=size, key=str(handover.key), lost=lost))


def _note_witnesses(report: Report, witnessed: Witnessed, allowed: int) -> None:
    report.witnessed, size = witnessed, report.checked.records
    if size - witnessed.records > allowed:
        first = witnessed.records + 1
        which = f"records {first} to {size}" if first < size else "the last record"
        detail = f"No quorum of witnesses has cosigned {which}."
        report.unconfirmed.add("unwitnessed", first, "", detail)
