"""Versions of the rules that an auditor runs again. docs/log.md says how to add one."""

from typing import Protocol, TypeVar

import msgspec

from wulin_schemas.envelope import FIRST_VERSION as FIRST_VERSION
from wulin_schemas.envelope import Event, NeedsUpgrade
from wulin_schemas.problems import Refusal


class RuledEvent(Event, frozen=True, kw_only=True):
    """An event that names the version of the rules that made it. No mark means the first."""

    rules: str = FIRST_VERSION

    @classmethod
    def rules_named(cls, data: msgspec.Raw) -> str:
        return msgspec.json.decode(data, type=RuledEvent).rules


class ExtendedEvent(RuledEvent, frozen=True, kw_only=True):
    """Later rules may put values in it that the first release, blind to the mark, would misread."""

    version = 2
    needs_upcasting = False

    def stored_version(self) -> int:
        return 1 if self.rules == FIRST_VERSION else self.version


class UnknownRules(Refusal, NeedsUpgrade):
    def __init__(self, subject: str, version: str) -> None:
        detail = f"This release does not have version {version[:40]!r} of the {subject} rules."
        super().__init__("unknown_rules", f"{detail} Upgrade it.")


class Versioned(Protocol):
    @property
    def version(self) -> str: ...


R = TypeVar("R", bound=Versioned)


class Versions(dict[str, R]):
    """Every version of one set of rules, oldest first. A released version never changes."""

    def __init__(self, subject: str, *versions: R) -> None:
        super().__init__((rules.version, rules) for rules in versions)
        self.subject = subject
        self.current = versions[-1]
        """The one that new records are made with."""

    def require(self, version: str) -> None:
        if version not in self:
            raise UnknownRules(self.subject, version)

    def __missing__(self, version: str) -> R:
        raise UnknownRules(self.subject, version)
