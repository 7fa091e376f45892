"""How a command ends."""

from typing import NamedTuple

from wulin_schemas.paladin import Status


class Outcome(NamedTuple):
    reason: str
    detail: str
    status: Status = "done"


class Halt(Exception):
    """Ends a command short of what it was asked to do."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.detail)
        self.outcome = outcome


def refused(reason: str, detail: str) -> Halt:
    return Halt(Outcome(reason, detail, "refused"))


def interrupted(reason: str, detail: str) -> Halt:
    return Halt(Outcome(reason, detail, "interrupted"))
