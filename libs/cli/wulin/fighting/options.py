"""Options of the commands that play matches on this machine."""

from typing import Annotated

from cyclopts import Parameter, validators

from wulin_names import DEFAULT_LANGUAGE, LANGUAGES, negotiate
from wulin_schemas.problems import Refusal

MOST_WORKERS = 256

Workers = Annotated[
    int | None,
    Parameter(
        validator=validators.Number(gte=1, lte=MOST_WORKERS),
        help="Processes that play matches. By default, one for each core.",
    ),
]


def language_of(tag: str) -> str:
    language = negotiate(tag)
    if language == DEFAULT_LANGUAGE and not tag.lower().startswith(DEFAULT_LANGUAGE):
        raise Refusal(
            "unknown_language", f"There is no language {tag!r}. Choose from {', '.join(LANGUAGES)}."
        )
    return language
