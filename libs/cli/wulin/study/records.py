"""A study's folder of results, and the record of each turn in it.

A turn is one contestant's editing in one round. Its record is all that a resumed study needs, and
lies outside the contestant's workspace.
"""

import fcntl
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from wulin.files import written_whole
from wulin.study.settings import Contestant, Study
from wulin_sandbox.version import ENGINE_VERSION
from wulin_schemas.ids import content_hash
from wulin_schemas.problems import Refusal
from wulin_schemas.study import Ending, Invalid, Spent
from wulin_text.safe import as_json

_LOCK = ".wulin-study"
_FOLDER_NAME_CHARS = 40


class Record(msgspec.Struct, kw_only=True):
    contestant: str
    settings: dict[str, str]
    """A hash of each setting that the turn depends on."""
    code: str
    notes: str
    ending: Ending | None = None
    detail: str = ""
    is_over: bool = False
    """It has ended, and its last requests have been answered."""
    submissions: int = 0
    invalid_submissions: int = 0
    invalid: list[Invalid] = []
    spent: Spent = msgspec.field(default_factory=Spent)
    counted: set[str] = set()
    """The keys of its requests, so that one which is sent again counts once."""
    messages: list[dict[str, Any]] = []
    """A model's whole conversation."""
    results: str = ""
    """What it was told of the round's tournament."""

    @property
    def has_begun(self) -> bool:
        return bool(self.ending or self.counted or self.spent.model_calls)


class Turn:
    """A record and its file. Its seconds run only within `timed`, so a pause costs none."""

    def __init__(self, path: Path, record: Record) -> None:
        self.record = record
        self._path = path
        self._zero_s: float | None = None

    @property
    def seconds(self) -> float:
        zero_s = self._zero_s
        return self.record.spent.seconds if zero_s is None else time.monotonic() - zero_s

    @contextmanager
    def timed(self) -> Iterator[None]:
        self._zero_s = time.monotonic() - self.seconds
        try:
            yield
        finally:
            self.save()
            self._zero_s = None

    def end(self, ending: Ending, detail: str = "") -> None:
        self.record.ending, self.record.detail = ending, detail
        self.save()

    def save(self) -> None:
        self.record.spent.seconds = round(self.seconds, 1)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(self._path) as file:
            file.write(as_json(self.record).encode())


class ResultsFolder:
    def __init__(self, path: Path, study: Study) -> None:
        self.path = path.absolute()
        self.matches = self.path / "matches.sqlite"
        self.server = self.path / "server"
        self._study = study

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Refuses a folder of other files, one in use, and one of a study with other settings."""
        self.path.mkdir(parents=True, exist_ok=True)
        if not (self.path / _LOCK).exists() and any(self.path.glob("[!.]*")):
            detail = f"{self.path} holds files that are not a study's. Choose another with --out."
            raise Refusal("other_kind_of_file", detail)
        with (self.path / _LOCK).open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Refusal("folder_in_use", f"Another study is using {self.path}.") from None
            for file in self.path.glob("turns/*/*/*.json"):
                self._require_same_settings(_load(file))
            yield

    def workspace(self, run: str, contestant: Contestant) -> Path:
        return self.path / "workspaces" / run / self._folder_name(contestant)

    def turn(self, run: str, number: int, contestant: Contestant, code: str, notes: str) -> Turn:
        """As it was left, or else a new one that starts from this code and these notes."""
        file = (
            self.path / "turns" / run / f"round-{number}" / f"{self._folder_name(contestant)}.json"
        )
        settings = self._settings_of(contestant)
        if file.exists() and (record := _load(file)).settings == settings:
            return Turn(file, record)
        record = Record(contestant=contestant.name, settings=settings, code=code, notes=notes)
        return Turn(file, record)

    def _require_same_settings(self, record: Record) -> None:
        """A turn that has not begun binds nothing, so a model's misspelt name can be fixed."""
        same_name = [each for each in self._study.contestants if each.name == record.contestant]
        now = self._settings_of(same_name[0] if same_name else self._study.contestants[0])
        changed = [key for key, digest in record.settings.items() if now.get(key) != digest]
        if changed and record.has_begun:
            what = changed[0].replace("contestant ", f"{record.contestant}'s ")
            detail = f"The study in {self.path} began with another value of {what}."
            raise Refusal("study_changed", f"{detail} Restore it, or start anew with --out FOLDER.")

    def _settings_of(self, contestant: Contestant) -> dict[str, str]:
        """The other settings may change: more rounds, repeats or sects only add turns."""
        study = self._study
        wherever = replace(contestant, api_base=None, api_key_env=None)
        values = {
            "the list of contestants": [each.name for each in study.contestants],
            "the engine's version": ENGINE_VERSION,
            **{f"`{k}`": getattr(study, k) for k in ("instructions", "seed", "maps", "sets")},
            **{f"`budget.{k}`": v for k, v in msgspec.structs.asdict(study.budget).items()},
            **{f"contestant `{k}`": v for k, v in msgspec.structs.asdict(wherever).items()},
        }
        return {
            key: content_hash(msgspec.json.encode(value, order="sorted"))[:12]
            for key, value in values.items()
        }

    def _folder_name(self, contestant: Contestant) -> str:
        plain = re.sub(r"\W+", "-", contestant.name.lower())[:_FOLDER_NAME_CHARS]
        return f"{self._study.contestants.index(contestant) + 1}-{plain}".strip("-")


def _load(file: Path) -> Record:
    try:
        return msgspec.json.decode(file.read_text(encoding="utf-8-sig"), type=Record)
    except (ValueError, msgspec.DecodeError) as error:
        detail = f"{file} is damaged: {error}. Remove it, and that turn is taken again."
        raise Refusal("damaged_file", detail) from None
