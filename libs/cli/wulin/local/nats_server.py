"""Finding a nats-server that is new enough, and configuring it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from wulin_schemas.problems import Refusal

# Older servers let several racing appends win, and can lose writes when they crash.
OLDEST = (2, 10, 23)
BESIDE_WULIN = Path(sys.executable).parent / "nats-server"


def find_nats_server() -> Path:
    if chosen := os.environ.get("WULIN_NATS_SERVER"):
        candidates, where = [shutil.which(chosen)], f"at WULIN_NATS_SERVER ({chosen})"
    else:
        candidates, where = [shutil.which("nats-server"), shutil.which(BESIDE_WULIN)], "on PATH"
    versions = {Path(found): version_of(Path(found)) for found in candidates if found}
    for path, version in versions.items():
        if version >= OLDEST:
            return path
    found = next((f"{p} is {_dotted(v) or 'something else'}" for p, v in versions.items()), None)
    raise Refusal(
        "no_nats_server",
        f"Wulin needs nats-server {_dotted(OLDEST)} or newer, and "
        f"{found or f'there is none {where}'}. `wulin get-nats` installs one.",
    )


def version_of(server: Path) -> tuple[int, ...]:
    output = subprocess.run([server, "--version"], capture_output=True, text=True).stdout
    version = re.search(r"nats-server: v(\d+)\.(\d+)\.(\d+)", output)
    return tuple(map(int, version.groups())) if version else ()


def configuration(store: Path, port: int, password: str) -> str:
    return f"""\
listen: "127.0.0.1:{port}"
authorization {{ user: wulin, password: "{password}" }}
jetstream {{
  store_dir: {json.dumps(str(store), ensure_ascii=False)}
  # By default NATS acknowledges writes that it will put on disk up to two minutes later.
  sync_interval: always
}}
"""


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
