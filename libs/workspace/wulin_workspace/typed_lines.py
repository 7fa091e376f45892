"""Every line that is ever typed to an agent. They hold our own words, numbers and plain names."""

import re
from collections.abc import Sequence

from wulin_workspace.goal import TASK_FILE, Round

# Agents run a line that starts with ! or /, and complete one that ends in an @word.
_PREFIX = "[wulin]"
_PLAIN_NAME = re.compile(r"\w[\w.-]{0,59}")
_MOST_NAMED = 3


def to_replies(stems: Sequence[str]) -> str:
    if len(stems) > _MOST_NAMED or not all(map(_PLAIN_NAME.fullmatch, stems)):
        return f"{_PREFIX} Read what is new in the replies folder now."
    return f"{_PREFIX} Read {' and '.join(f'replies/{stem}.md' for stem in stems)} now."


def to_task(number: int, last: int, before: Round | None) -> str:
    result = ""
    if before:
        outcome = "was refused" if before.note else f"won {before.win_rate.a:.0%}"
        result = f"The last script {outcome}. "
    return f"{_PREFIX} {result}Round {number} of {last}. Read {TASK_FILE} and do it."


def reminder(number: int) -> str:
    return f"{_PREFIX} No script has come for round {number}. Read {TASK_FILE} and do it."
