"""Taking finished files from the mailbox, and writing their replies.

To take a file is to write its ticket and then move it to `requests/`. A ticket counts only once
that move is made, and is removed only after the reply is written, so whenever we are killed, the
request is either still in the mailbox or has a ticket. The ticket's key makes a repeat harmless.
"""

import os
import re
import secrets
from contextlib import suppress
from pathlib import PurePath

import msgspec

from wulin_schemas.problems import Problem, Refusal
from wulin_text.safe import as_json, printable
from wulin_workspace.folder import Folder
from wulin_workspace.requests import MAX_FILE_BYTES, Request, may_be_unfinished, read_request

SETTLE_S = 0.5
UNFINISHED_SETTLE_S = 5.0
MAX_TICKETS = 100

_TICKETS = ".wulin/tickets"
_MAX_NAME_BYTES = 200
_TEMPORARY = re.compile(
    r"^[.#~]|~$|\.(sw[a-px]|te?mp|part|crdownload|crswap|bak)(\.[\da-f._-]+)?$|___jb_\w+___$",
    re.IGNORECASE,
)


class Ticket(msgspec.Struct, frozen=True, kw_only=True):
    number: int
    name: str
    key: str
    order: Request | None = None
    problem: Problem | None = None

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @property
    def kept_as(self) -> str:
        return f"requests/{self.number:06}-{self.name}"


class Answer(msgspec.Struct, frozen=True):
    """`result` is for a program, and `words` say the same in Markdown."""

    result: object
    words: str


class _StillBeingWritten(Exception):
    pass


class Mailbox:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._sightings: dict[str, tuple[object, float]] = {}
        self.tickets = sorted(self._recover(), key=lambda ticket: ticket.number)
        numbers = (re.match(r"[0-9]+(?=-)", name) for name in folder.entries("requests"))
        self._last_number = max((int(number[0]) for number in numbers if number), default=0)

    @property
    def arrivals(self) -> list[str]:
        """What the last `collect` saw and did not take."""
        return list(self._sightings)

    def collect(self, now_s: float) -> None:
        """Take the files that are finished, oldest first. File events get lost, so this scans."""
        found = {
            n: s for n, s in self._folder.entries("mailbox").items() if not _TEMPORARY.search(n)
        }
        earlier, self._sightings = self._sightings, {}
        for name in sorted(found, key=lambda name: (found[name].st_mtime_ns, name)):
            state = _state(found[name])
            seen, since_s = earlier.get(name, (None, now_s))
            if seen != state:
                since_s = now_s
                self._remove_reply(_usable(name))
            if not self._take(name, state, now_s - since_s):
                self._sightings[name] = state, since_s

    def reply(self, ticket: Ticket, answer: Answer | Problem) -> None:
        """The JSON comes last, so whoever sees it can read the Markdown."""
        head = {"request": ticket.name, "number": ticket.number, "kept_as": ticket.kept_as}
        if isinstance(answer, Problem):
            body = {"ok": False, **head, "error": answer}
            line = f" (line {answer.line})" if answer.line else ""
            words = f"Refused, `{answer.code}`{line}: {answer.detail}"
        else:
            body, words = {"ok": True, **head, "result": answer.result}, answer.words
        title = f"# Reply to {ticket.name} (request {ticket.number})"
        for path in (f"{ticket.kept_as}.reply.md", f"replies/{ticket.stem}.md"):
            self._folder.write(path, printable(f"{title}\n\n{words}\n"))
        self._folder.write(f"replies/{ticket.stem}.json", as_json(body))
        self._folder.remove(_path_of(ticket))
        self.tickets.remove(ticket)

    def _take(self, name: str, state: object, still_s: float) -> bool:
        if still_s < SETTLE_S or len(self.tickets) >= MAX_TICKETS:
            return False
        # Two requests that share a reply's name go one after the other.
        if any(ticket.stem == PurePath(_usable(name)).stem for ticket in self.tickets):
            return False
        try:
            outcome: Request | Refusal = read_request(name, self._read)
        except Refusal as refusal:
            outcome = refusal
        except _StillBeingWritten:
            return False
        if still_s < UNFINISHED_SETTLE_S and may_be_unfinished(outcome):
            return False
        ticket = Ticket(
            number=self._last_number + 1,
            name=_usable(name),
            key=secrets.token_hex(16),
            order=None if isinstance(outcome, Refusal) else outcome,
            problem=_encodable(outcome.problem) if isinstance(outcome, Refusal) else None,
        )
        return self._claim(name, state, ticket)

    def _claim(self, name: str, state: object, ticket: Ticket) -> bool:
        self._folder.write(_path_of(ticket), as_json(ticket))
        self._remove_reply(ticket.name)
        with suppress(FileNotFoundError):
            if _state((self._folder.root / "mailbox" / name).lstat()) == state:
                self._folder.move(f"mailbox/{name}", ticket.kept_as)
                self._last_number = ticket.number
                self.tickets.append(ticket)
                return True
        self._folder.remove(_path_of(ticket))
        return False

    def _read(self, path: str) -> bytes:
        """A name that has gone from the mailbox means the last file that was dropped under it."""
        if not self._folder.has(path):
            name = path.removeprefix("./").removeprefix("mailbox/")
            kept = [n for n in self._folder.entries("requests") if n.partition("-")[2] == name]
            if name in self._sightings:
                raise _StillBeingWritten
            path = f"requests/{max(kept)}" if kept else path
        if self._folder.is_being_written(path):
            raise _StillBeingWritten
        return self._folder.read(path, MAX_FILE_BYTES)

    def _remove_reply(self, name: str) -> None:
        for suffix in (".json", ".md"):
            self._folder.remove(f"replies/{PurePath(name).stem}{suffix}")

    def _recover(self) -> list[Ticket]:
        tickets = []
        for name in self._folder.entries(_TICKETS):
            if name.endswith(".json"):
                ticket = self._folder.load(f"{_TICKETS}/{name}", Ticket)
                if self._folder.has(ticket.kept_as):
                    tickets.append(ticket)
                else:
                    self._folder.remove(_path_of(ticket))
        return tickets


def _path_of(ticket: Ticket) -> str:
    return f"{_TICKETS}/{ticket.number:06}.json"


def _state(status: os.stat_result) -> object:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _usable(name: str) -> str:
    """Valid text, and short enough to take a number in front."""
    return os.fsencode(name)[-_MAX_NAME_BYTES:].decode(errors="ignore") or "unnamed"


def _encodable(problem: Problem) -> Problem:
    return msgspec.structs.replace(problem, detail=printable(problem.detail))
