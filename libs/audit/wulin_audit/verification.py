"""Verifying an export from its first byte to its verdict. This needs no server."""

import asyncio
from collections.abc import Iterable
from contextlib import closing

from wulin_audit.integrity import Broken, SealCheck
from wulin_audit.meaning.history import HistoryCheck
from wulin_audit.meaning.scratch import open_scratch
from wulin_audit.meaning.standings import SavedBoard
from wulin_audit.notes import PublicKey
from wulin_audit.report import Report, Succession
from wulin_audit.rerun import Progress, Rerun


def verify(
    chunks: Iterable[bytes],
    key: PublicKey,
    *,
    since: str | None = None,
    saved_board: SavedBoard | None = None,
    meaning: bool = True,
    rerun_workers: int = 0,
    progress: Progress = lambda done, total: None,
) -> Report:
    """`since` is a checkpoint that was kept. With no `rerun_workers`, no code is run."""
    report, seals = Report(), SealCheck(key, since)
    with closing(open_scratch()) as db:
        history = HistoryCheck(db, report, saved_board)
        try:
            for stretch in seals.read(chunks):
                if meaning:
                    history.take(stretch)
            seals.check_since()
        except Broken as broken:
            # What was found in records that are not proven means nothing.
            return Report(verdict="broken", broken=broken.problem)
        _note_seals(report, seals)
        report.checked.kept_checkpoints = int(since is not None)
        if meaning:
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
        report.handovers.append(Succession(size=size, key=str(handover.key), lost=lost))
