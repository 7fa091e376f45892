"""A letter as part of a page."""

from collections.abc import Callable, Mapping

from markupsafe import Markup

from wulin_letters.formatting import Targets, as_html, linked, mailto

PICTURES_PATH = "/pictures"


def letter_html(
    markdown: str, pictures: Mapping[str, str], write_to: Callable[[str], str] = mailto
) -> Markup:
    sources = {path: f"{PICTURES_PATH}/{id}" for path, id in pictures.items()}
    return Markup(as_html(markdown, Targets(pictures=sources, write_to=write_to)))


def text_html(text: str, write_to: Callable[[str], str] = mailto) -> Markup:
    return Markup(linked(text, write_to))
