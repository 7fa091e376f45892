"""`wulin mail read`."""

import sys
from pathlib import Path

from wulin.options import JsonOption
from wulin.printing import say, say_json
from wulin_letters import reading
from wulin_letters.mime import MAX_MAIL_BYTES


def read(file: Path, /, *, json: JsonOption = False) -> None:
    """Show how a letter is read: what a character would see of it.

    Parameters
    ----------
    file
        A raw message (.eml).
    """
    with file.open("rb") as opened:
        found = reading.read(opened.read(MAX_MAIL_BYTES + 1))
    reading.check_size(found.letter, found.script)
    facts = {
        "kind": "automatic" if found.automatic else "letter",
        "reason": found.automatic,
        "from": found.sender,
        "subject": found.letter.subject,
        "script_bytes": None if found.script is None else len(found.script.encode()),
    }
    if json:
        say_json(facts | {"text": found.letter.text})
        return
    for name, value in facts.items():
        if value:
            say(f"{name}: {value}")
    say(f"\n{found.letter.text}".rstrip())
    if found.sender is None and not found.automatic:
        print("\nThe From header lacks a single address, so it would be refused.", file=sys.stderr)
