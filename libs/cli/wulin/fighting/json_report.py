"""A result, for a program. The same code and seed give the same bytes."""

import msgspec

from wulin.printing import say_json
from wulin_sandbox.version import ENGINE_VERSION
from wulin_schemas.combat import Recording, Setup
from wulin_schemas.review import Review
from wulin_schemas.series import Diagnoses, Series

_ENGINE = {"engine": {"version": ENGINE_VERSION}}


def show_result(result: msgspec.Struct) -> None:
    """A gauntlet or a rematch, in the shape that a server gives it."""
    say_json(_ENGINE | msgspec.structs.asdict(result))


class JsonReport:
    def __init__(self, setup: Setup) -> None:
        self._heading = _ENGINE | msgspec.structs.asdict(setup)

    def show_match(
        self,
        recording: Recording,
        diagnoses: Diagnoses,
        log: str | None,
        review: Review | None = None,
    ) -> None:
        self._show(
            winner=recording.winner,
            reason=recording.reason,
            frames=recording.frames,
            digest=recording.digest,
            diagnostics=diagnoses,
            review=review,
            **({"log": log} if log else {}),
        )

    def show_series(self, series: Series) -> None:
        self._show(**msgspec.structs.asdict(series))

    def _show(self, **fields: object) -> None:
        say_json(self._heading | fields)
