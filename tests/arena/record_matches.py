"""Pins a new rulebook: `python -m tests.arena.record_matches` adds matches played under it."""

from pathlib import Path

import msgspec

from tests.arena.sparring import brawl

if __name__ == "__main__":
    pairs = [(bout.setup, bout.recording()) for bout in map(brawl, range(100, 112))]
    with Path(__file__).with_name("released_recordings.jsonl").open("ab") as file:
        file.write(msgspec.json.Encoder().encode_lines(pairs))
