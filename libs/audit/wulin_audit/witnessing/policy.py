"""Which witnesses count, and how many of them must agree, as in c2sp.org/tlog-policy."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from wulin_audit.notes import PublicKey
from wulin_audit.witnessing.cosignatures import WitnessKey
from wulin_schemas.problems import Refusal

MAX_POLICY_CHARS = 256 * 1024
MAX_OF_A_KIND = 32
"""Logs, witnesses or groups."""
NO_QUORUM = "none"

_FORMS = (
    "A line is `log KEY`, `witness NAME KEY [URL]`, `group NAME all|any|NUMBER NAME...` "
    "or `quorum NAME`."
)


@dataclass(frozen=True)
class Witness:
    key: WitnessKey
    url: str | None = None


@dataclass(frozen=True)
class Group:
    needs: int
    members: tuple[str, ...]


@dataclass
class Policy:
    logs: list[PublicKey] = field(default_factory=list)
    witnesses: dict[str, Witness] = field(default_factory=dict)
    groups: dict[str, Group] = field(default_factory=dict)
    quorum: str | None = None

    @staticmethod
    def parse(text: str) -> "Policy":
        if len(text) > MAX_POLICY_CHARS:
            raise Refusal("bad_policy", f"A policy has {MAX_POLICY_CHARS} characters at most.")
        policy = Policy()
        for number, line in enumerate(text.splitlines(), 1):
            try:
                if (words := line.split()) and not words[0].startswith("#"):
                    policy._add(words[0].lower(), words[1:])
            except (ValueError, Refusal) as error:
                detail = f"Line {number} of the policy: {error}"
                raise Refusal("bad_policy", detail, line=number) from None
        if policy.quorum is None:
            detail = "The policy needs a line `quorum NAME`, with a witness, a group or `none`."
            raise Refusal("bad_policy", detail)
        return policy

    def covered(self, cosigned: Mapping[str, int], whole: int) -> int:
        """The most records that the quorum vouches for, given how many each witness does."""

        def of(name: str) -> int:
            if group := self.groups.get(name):
                return sorted(map(of, group.members))[-group.needs]
            return cosigned.get(name, 0)

        return whole if self.quorum in (None, NO_QUORUM) else of(str(self.quorum))

    def _add(self, keyword: str, words: list[str]) -> None:
        match keyword, words:
            case "log", [key] | [key, _]:
                self.logs.append(PublicKey.parse(key))
            case "witness", [name, key, *url] if len(url) <= 1:
                self._add_witness(name, Witness(WitnessKey.parse(key), *url))
            case "group", [name, needs, *members] if members:
                self._add_group(name, needs.lower(), members)
            case "quorum", [name]:
                if self.quorum is not None:
                    raise ValueError("There is a quorum already.")
                self.quorum = NO_QUORUM if name == NO_QUORUM else self._known(name)
            case _:
                raise ValueError(_FORMS)
        if max(map(len, (self.logs, self.witnesses, self.groups))) > MAX_OF_A_KIND:
            raise ValueError(f"A policy has {MAX_OF_A_KIND} {keyword} lines at most.")

    def _add_witness(self, name: str, witness: Witness) -> None:
        if any(other.key.raw == witness.key.raw for other in self.witnesses.values()):
            raise ValueError("An earlier witness has this key, and nobody may count twice.")
        if witness.url and not witness.url.lower().startswith(("http://", "https://")):
            raise ValueError("A witness's URL begins with http:// or https://.")
        self.witnesses[self._unused(name)] = witness

    def _add_group(self, name: str, needs: str, members: list[str]) -> None:
        taken = {member for group in self.groups.values() for member in group.members}
        for member in map(self._known, members):
            if member in taken:
                raise ValueError(f"{member} is in a group already, and nobody may count twice.")
            taken.add(member)
        counts = {str(n): n for n in range(1, len(members) + 1)} | {"any": 1, "all": len(members)}
        if needs not in counts:
            raise ValueError(f"This group needs `all`, `any` or a number up to {len(members)}.")
        self.groups[self._unused(name)] = Group(counts[needs], tuple(members))

    def _known(self, name: str) -> str:
        if name not in self.witnesses and name not in self.groups:
            raise ValueError(f"No earlier line defines {name}.")
        return name

    def _unused(self, name: str) -> str:
        if name == NO_QUORUM or name in self.witnesses or name in self.groups:
            raise ValueError(f"The name {name} is taken.")
        return name
