"""The data folder of `wulin up`, and the settings that each service gets from it."""

import fcntl
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import TextIO

import msgspec

from wulin_runtime.durable_files import replacing
from wulin_schemas.problems import Refusal

DEFAULT_FOLDER = Path(".wulin")


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.logs = self.path / "logs"
        self.restore_marker = self.path / "restoring"
        """It is there from a restore's first write to its last."""
        self._lock_file = self.path / "lock"
        self._addresses = self.path / "addresses.json"

    def claim(self) -> TextIO:
        """Locked until this file, and every child's copy of it, is closed."""
        if not self._lock_file.exists():
            self._require_no_other_files()
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.logs.mkdir(exist_ok=True)
        lock = self._try_lock()
        if lock is None:
            raise Refusal("folder_in_use", f"Another `wulin up` is using {self.path}.", 409)
        return lock

    def is_in_use(self) -> bool:
        lock = self._try_lock()
        if lock:
            lock.close()
        return lock is None

    def exists(self) -> bool:
        return self._lock_file.exists() or (self.path / "nats").exists()

    def secret(self, name: str) -> str:
        """Made the first time that it is asked for."""
        file = self.path / name
        if not file.exists():
            self.write(name, secrets.token_hex(24) + "\n")
        return file.read_text().strip()

    def read(self, name: str) -> str | None:
        file = self.path / name
        return file.read_text("utf-8-sig", errors="replace") if file.exists() else None

    def write(self, name: str, text: str) -> Path:
        """For the owner's eyes only, and whole or not at all."""
        draft = self.path / f".{name}.draft"
        draft.touch(mode=0o600)
        with replacing(self.path / name, draft) as file:
            file.write(text.encode())
        return self.path / name

    def publish_addresses(self, addresses: Mapping[str, str]) -> None:
        self.write(self._addresses.name, msgspec.json.encode(addresses).decode())

    def environment(self) -> dict[str, str]:
        """The `WULIN_*` variables that reach the system that last ran here."""
        addresses = msgspec.json.decode(self._addresses.read_bytes(), type=dict[str, str])
        return addresses | self.secret_settings()

    def secret_settings(self) -> dict[str, str]:
        """The seal key is only named here. A new one must not be made over a sealed log."""
        return {
            "WULIN_NATS_USER": "wulin",
            "WULIN_NATS_PASSWORD": self.secret("nats.password"),
            "WULIN_OPERATOR_TOKEN": self.secret("operator.token"),
            "WULIN_AUDITOR_TOKEN": self.secret("auditor.token"),
            "WULIN_SECRET": self.secret("server.secret"),
            "WULIN_SEAL_KEY_FILE": str(self.path / "seal.key"),
            "WULIN_OUTBOX": str(self.path / "outbox"),
            "WULIN_VAULT_DIR": str(self.path / "vault"),
        }

    def running_environment(self, otherwise: str) -> dict[str, str]:
        """For a command that must not start a stopped system: it would lack its relay and model."""
        environment = self.environment() if self.exists() and self.is_in_use() else {}
        if "WULIN_URL" not in environment:
            detail = f"No `wulin up` is running in {self.path}. Start it, pass --data DIR, or "
            raise Refusal("no_system", detail + otherwise)
        return environment

    def _require_no_other_files(self) -> None:
        """Each start writes these two anew, and the folder may be somebody's project."""
        for name, mark in ("nats.conf", "user: wulin,"), (self._addresses.name, "WULIN_NATS_URL"):
            if (text := self.read(name)) and mark not in text:
                detail = f"{self.path / name} exists and is not Wulin's, so it stays as it is."
                raise Refusal("other_kind_of_file", f"{detail} Choose another data folder.")

    def _try_lock(self) -> TextIO | None:
        lock = self._lock_file.open("a")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.close()
            return None
        return lock
