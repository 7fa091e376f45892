"""`wulin new`: a fighter to start from."""

import os
import shlex
from pathlib import Path

from wulin.outputs import BOT_TYPES, Output
from wulin_arena.sects import DEFAULT_SECT
from wulin_sandbox.starter import TYPES_FILENAME, starter_code, type_declarations
from wulin_schemas.problems import Refusal


def command(file: Path = Path("fighter.js"), /, *, sect: str = DEFAULT_SECT) -> None:
    """Write a starter fighter, and beside it the types of the bot API for your editor.

    Parameters
    ----------
    file
        Where to write the fighter. It is never overwritten.
    sect
        chunyang, badao, tangmen or shaolin.
    """
    sect = sect.lower()
    code = starter_code(sect)
    if file.is_dir():
        file /= "fighter.js"
    elif not file.suffix:
        file = file.with_suffix(".js")
    if file.exists() or file.is_symlink():
        raise Refusal("file_exists", f"{file} already exists. Choose another name.")
    types = file.with_name(TYPES_FILENAME)
    if os.path.realpath(types).lower() == os.path.realpath(file).lower():
        raise Refusal("file_exists", f"{file} is where the types go. Choose another name.")
    file.parent.mkdir(parents=True, exist_ok=True)
    Output(types, BOT_TYPES).write_text(type_declarations())
    file.write_text(code, encoding="utf-8")
    print(f"Wrote {file} and {types}. Now try:\n")
    print(f"  wulin fight {shlex.quote(str(file))} {sect}_novice")
    print(f"  wulin fight {shlex.quote(str(file))} {sect}_adept --matches 200")
