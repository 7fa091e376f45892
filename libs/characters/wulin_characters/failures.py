"""What caused a provider's error: this letter, this account, or a temporary fault.

litellm's classes do not say. It files an empty account under `BadRequestError` or
`RateLimitError`, and picks some classes by words in the message, which may quote the letter.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

_LONGEST_RETRY_AFTER_S = 600
# A gateway answers so for a model that is down, and for one that cannot finish this letter.
_FROM_A_GATEWAY = (502, 504, 524)

_ABOUT_THE_LETTER = re.compile(
    r"ContentPolicyViolation|ContextWindowExceeded|flagged|moderation|request too large|"
    r"content[ _](?:policy|filter|management|exists risk)|data_?inspection|inappropriate content",
    re.I,
)
_ABOUT_THE_ACCOUNT = re.compile(r"\b(?:account|organi[sz]ation|project|key) (?:has|is|was) ", re.I)
_NO_CREDIT = re.compile(
    r"insufficient[ _](?:quota|balance|credit|funds)|billing details|credit balance|spend\w* limit",
    re.I,
)
_NO_CREDENTIALS = re.compile(r"credentials|api[ _]key|No module named|pip install", re.I)


@dataclass(frozen=True)
class Failure:
    """It holds none of the provider's words."""

    kind: str
    fault: Literal["letter", "account", "later", "request", "server"]
    """A `request` that is refused, or a `server` that fails on it, may be either's fault."""
    retry_after_s: float = 0


def failure_of(error: Exception) -> Failure:
    kind, status = type(error).__name__, _status(error)
    words = f"{kind} {error}"
    if status in (400, 403, 413, 422, 429, 451) and _ABOUT_THE_LETTER.search(words):
        # An account can be flagged too.
        return Failure(kind, "request" if _ABOUT_THE_ACCOUNT.search(words) else "letter")
    if status in (401, 402, 404) or (status == 429 and _NO_CREDIT.search(words)):
        return Failure(kind, "account", _retry_after_s(error))
    if status in (409, 425, 429, 498) or (status > 500 and status not in _FROM_A_GATEWAY):
        return Failure(kind, "later", _retry_after_s(error))
    if 400 <= status < 500 and status != 408:
        return Failure(kind, "request")
    if _NO_CREDENTIALS.search(words):
        return Failure(kind, "request")
    return Failure(kind, "server", _retry_after_s(error))


def _status(error: BaseException | None) -> int:
    """The status of the first error in the chain, which is the one that the provider sent."""
    status = 0
    while error:
        if isinstance(found := getattr(error, "status_code", None), int):
            status = found
        error = error.__context__
    return status


def _retry_after_s(error: Exception) -> float:
    headers = getattr(error, "litellm_response_headers", None) or {}
    with suppress(ValueError):
        return min(int(headers.get("retry-after", "")), _LONGEST_RETRY_AFTER_S)
    return 0
