"""Compiling the bridge against the headers of the user's own SDLPAL checkout."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from wulin_schemas.problems import Refusal

_PACKAGED = Path(__file__).parent / "bridge"
# In a source tree, the bridge is where its service is.
SOURCES = (
    _PACKAGED
    if _PACKAGED.is_dir()
    else Path(__file__).parents[3] / "services" / "pal-bridge-proxy" / "bridge"
)
HOOKS_HEADER = SOURCES / "wulin_hooks.h"


def hooked_functions() -> list[str]:
    return re.findall(r"^\s+EACH\((\w+)\)", HOOKS_HEADER.read_text(), re.MULTILINE)


def compile_bridge(checkout: Path, out: Path, *, wrap: bool, sdl: int | None) -> list[str]:
    """Gives the flags that link it. CC and CFLAGS are honoured."""
    checkout, out = checkout.absolute(), out.absolute()
    if not (checkout / "uibattle.h").is_file():
        raise Refusal("no_checkout", f"{checkout} is not an SDLPAL checkout: it has no uibattle.h.")
    sources = sorted(SOURCES.glob("*.c"))
    command = [
        *shlex.split(os.environ.get("CC") or "cc"),
        *("-c", "-std=gnu11", "-O2", "-g", "-Wall", "-Wextra", "-pthread", "-D_GNU_SOURCE"),
        *(["-DWULIN_WRAP"] if wrap else []),
        *(f"-isystem{checkout / folder}" for folder in (".", "unix", "sdl_compat")),
        *_sdl_flags(sdl),
        *shlex.split(os.environ.get("CFLAGS", "")),
        *map(str, sources),
    ]
    out.mkdir(parents=True, exist_ok=True)
    if subprocess.run(command, cwd=out).returncode:
        raise Refusal("compile_failed", "The bridge did not compile; the compiler says why above.")
    shutil.copyfile(HOOKS_HEADER, out / HOOKS_HEADER.name)
    flags = [*(str(out / f"{source.stem}.o") for source in sources), "-pthread"]
    if wrap:
        flags.append("-Wl," + ",".join(f"--wrap={name}" for name in hooked_functions()))
    return flags


def _sdl_flags(wanted: int | None) -> list[str]:
    versions = [wanted] if wanted else [3, 2]
    for version in versions:
        query = ["pkg-config", "--cflags", f"sdl{version}"]
        found = subprocess.run(query, capture_output=True, text=True)
        if found.returncode == 0:
            return [*shlex.split(found.stdout), *(["-DUSE_SDL3=1"] if version == 3 else [])]
    names = " or ".join(f"sdl{version}" for version in versions)
    raise Refusal("no_sdl", f"pkg-config does not know {names}; install SDL's development files.")
