"""Where something was written, so that each mistake can be reported and reading can go on."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass

from wulin_schemas.world import Finding


@dataclass(frozen=True)
class Place:
    findings: list[Finding]
    file: str
    line: int = 1

    def at(self, line: int) -> "Place":
        return Place(self.findings, self.file, line)

    def mistake(self, message: str) -> None:
        self.findings.append(Finding(file=self.file, line=self.line, message=message))

    def warn(self, message: str) -> None:
        self.findings.append(Finding(file=self.file, line=self.line, message=message, fatal=False))

    def knows(self, what: str, key: str, known: Collection[str]) -> bool:
        """Whether `key` is among the known ones. If not, that is a mistake here."""
        if key in known:
            return True
        self.mistake(f"unknown {what} '{key[:60]}'; {advice(key, known)}")
        return False


def advice(key: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(key[:60], known, n=1)
    return f"did you mean '{close[0]}'?" if close else f"known: {', '.join(known) or 'none'}"
