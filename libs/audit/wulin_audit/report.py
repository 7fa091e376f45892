"""What a verification found."""

from typing import Literal

import msgspec

from wulin_audit.witnessing.coverage import Witnessed
from wulin_schemas.problems import Problem

MAX_LISTED = 1000

Verdict = Literal["whole", "unconfirmed", "forged", "broken"]
"""`broken`: the file is not what was sealed. `forged`: it is, but the rules cannot have made it."""


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    """`code` is a stable key. `entity` is `kind/id`, as `wulin log show` takes it."""

    code: str
    position: int
    entity: str
    detail: str


class Findings(msgspec.Struct):
    """All are counted; the first thousand are listed."""

    count: int = 0
    listed: list[Finding] = []

    def add(self, code: str, position: int, entity: str, detail: str) -> None:
        self.count += 1
        if len(self.listed) < MAX_LISTED:
            self.listed.append(Finding(code=code, position=position, entity=entity, detail=detail))


class KeyHandover(msgspec.Struct, frozen=True, kw_only=True):
    """A new key took over after `size` records. After a restore, `lost` records were given up."""

    size: int
    key: str
    lost: int | None


class Unplayed(msgspec.Struct):
    """Matches that were asked for and never played. A gap is one that was passed over."""

    fighter: str | None = None
    backlog: int = 0
    gaps: int = 0


class Checked(msgspec.Struct, kw_only=True):
    """How much of each thing was checked. Zero means that nothing is claimed about it."""

    records: int = 0
    checkpoints: int = 0
    kept_checkpoints: int = 0
    matches: int = 0
    diagnoses: int = 0
    ladder_rounds: int = 0
    tool_calls: int = 0
    standings: int = 0
    matches_rerun: int = 0
    tournament_rounds: int = 0
    tournaments_finished: int = 0


class Report(msgspec.Struct, kw_only=True):
    verdict: Verdict = "whole"
    broken: Problem | None = None
    checkpoint: str | None = None
    """The note to keep for the next `--since`."""
    handovers: list[KeyHandover] = []
    checked: Checked = msgspec.field(default_factory=Checked)
    forged: Findings = msgspec.field(default_factory=Findings)
    unconfirmed: Findings = msgspec.field(default_factory=Findings)
    doubtful_forfeits: Findings = msgspec.field(default_factory=Findings)
    never_played: Findings = msgspec.field(default_factory=Findings)
    unplayed: Unplayed = msgspec.field(default_factory=Unplayed)
    """Of `never_played`, all but those of a cancelled tournament."""
    unplayed_by_fighter: list[Unplayed] = []
    witnessed: Witnessed | None = None
    """None if no policy was given."""
    needs_upgrade: bool = False
    """Some of the `unconfirmed` records were made by a later release."""

    def conclude(self) -> None:
        if self.forged.count:
            self.verdict = "forged"
        elif self.unconfirmed.count or self.doubtful_forfeits.count:
            self.verdict = "unconfirmed"
