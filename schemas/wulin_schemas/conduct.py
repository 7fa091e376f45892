"""How a fighter's code behaved in a match, as opposed to what it asked for."""

from typing import Literal

import msgspec

# The match goes on after these.
Stumble = Literal["exception", "stack_overflow"]
# These lose the match.
Forfeit = Literal["load_error", "call_steps", "match_steps", "memory", "cpu", "crash"]
FaultKind = Stumble | Forfeit

MACHINE_DEPENDENT: frozenset[Forfeit] = frozenset({"cpu", "crash"})


class Fault(msgspec.Struct, frozen=True, kw_only=True):
    """Faults of one kind on one line: the first one's frame, and how many there were."""

    kind: FaultKind
    frame: int
    line: int | None = None
    count: int = 1


class Conduct(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The public part. It holds no text of the author's, and is no part of the digest.

    Steps are known to 10,000: `steps` is rounded up, and `peak_steps` is the most in one call.
    """

    decisions: int = 0
    steps: int = 0
    peak_steps: int = 0
    cpu_us: int = 0
    faults: tuple[Fault, ...] = ()
    forfeit: Forfeit | None = None

    @property
    def machine_dependent(self) -> bool:
        """Whether another machine might have let this fighter play on."""
        return self.forfeit in MACHINE_DEPENDENT


class ConsoleLine(msgspec.Struct, frozen=True, kw_only=True):
    frame: int
    text: str


class Transcript(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The private part: text that the code produced. Only its owner is shown it."""

    console: tuple[ConsoleLine, ...] = ()
    console_cut: bool = False
    # One for each of `Conduct.faults`, in the same order.
    fault_messages: tuple[str, ...] = ()
