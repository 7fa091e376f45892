"""What a page calls a fighter. The API and the log keep the name that was stored."""

from wulin_names import LANGUAGES
from wulin_story.notices import notices
from wulin_viewer.page_data import lexicon

_CHALLENGERS = {notices(language).challenger for language in LANGUAGES}


def fighter_name(id: str | None, name: str, language: str) -> str:
    if id is None and name in _CHALLENGERS:
        # A story's player, who has no name in a duel.
        return notices(language).challenger
    # A house fighter's stored name is its id, unless the operator has renamed it.
    return lexicon(language).house.get(name, name) if id == name else name
