"""Whether a reader of an HTML letter would see an element. What they cannot see is not read."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wulin_schemas.problems import Refusal

MAX_STYLE_RULES = 5_000

Style = dict[str, str]

_COMMENT = re.compile(r"/\*.*?(?:\*/|$)|<!--|-->", re.S)
_SIMPLE_SELECTOR = re.compile(r"[a-z0-9]*(?:[.#][\w-]+)?")
_LENGTH = re.compile(r"(-?(?:\d{1,9}(?:\.\d{0,9})?|\.\d{1,9}))([a-z%]*)")
_COLOUR = re.compile(r"#[0-9a-f]{6}|#[0-9a-f]{3}|rgba?\([^)]*\)|white|black|transparent")
_PIXELS = {"em": 16, "rem": 16, "%": 0.16, "pt": 1.33, "pc": 16, "in": 96, "cm": 38, "mm": 3.8}
_NAMED = {"white": "#fff", "black": "#000"}
_OFF_THE_PAGE_PX = -500
_SAME_COLOUR_WITHIN = 12

Colour = tuple[int, ...]
_CLEAR: Colour = ()


class Look(NamedTuple):
    """Only `removed` is final: a child may set its own size, colour or visibility again."""

    removed: bool = False
    invisible: bool = False
    tiny: bool = False
    colour: Colour | None = (0, 0, 0)
    background: Colour | None = (255, 255, 255)
    """None if it is not known, as with a picture."""

    @property
    def hidden(self) -> bool:
        return self.removed or self.invisible or self.tiny or self.colour == _CLEAR

    @property
    def blends_in(self) -> bool:
        if not (self.colour and self.background):
            return False
        channels = zip(self.colour, self.background, strict=True)
        return all(abs(ours - behind) <= _SAME_COLOUR_WITHIN for ours, behind in channels)


class Sheet:
    """The rules of a letter's `<style>` elements that name a tag, a class or an id."""

    def __init__(self, html: str) -> None:
        self._rules: dict[str, Style] = {}
        pieces = re.split(r"<style\b[^<>]*>", html.lower())[1:]
        css = "".join(piece.partition("</style")[0] for piece in pieces)
        if css.count("{") > MAX_STYLE_RULES:
            detail = f"The letter has over {MAX_STYLE_RULES:,} style rules."
            raise Refusal("too_many_styles", detail, 413)
        self._add(_COMMENT.sub("", css))

    def style_of(self, tag: str, attributes: Mapping[str, str]) -> Style:
        names = [f".{name}" for name in attributes.get("class", "").split()[:20]]
        names.append(f"#{attributes.get('id')}")
        style = {"color": attributes["color"]} if tag == "font" and "color" in attributes else {}
        if "bgcolor" in attributes or "background" in attributes:
            style["background"] = attributes.get("bgcolor", "url")
        if "hidden" in attributes:
            style["display"] = "none"
        for selector in (tag, *(each for name in names for each in (name, tag + name))):
            style |= self._rules.get(selector, {})
        return style | _declarations(_COMMENT.sub("", attributes.get("style", "")))

    def _add(self, css: str) -> None:
        """A rule inside `@media` holds only on some screens, so it hides nothing for certain."""
        depth, selectors, text = 0, "", ""
        for piece in re.split(r"([{}])", css):
            if piece == "{":
                depth, selectors = depth + 1, text.rpartition(";")[2] if depth == 0 else "@"
            elif piece == "}":
                if depth == 1:
                    self._add_rule(selectors.split(",")[:50], _declarations(text))
                depth = max(depth - 1, 0)
            else:
                text = piece

    def _add_rule(self, selectors: Sequence[str], style: Style) -> None:
        for selector in map(str.strip, selectors):
            if _SIMPLE_SELECTOR.fullmatch(selector):
                self._rules.setdefault(selector, {}).update(style)


def look_of(style: Style, outer: Look) -> Look:
    if not style:
        return outer
    size = style.get("font-size") or style.get("font", "")
    size_px, relative = _pixels(size), size.endswith(("em", "%")) and not size.endswith("rem")
    background = style.get("background-color") or style.get("background", "transparent")
    behind = None if "background-image" in style else _colour(background)
    visibility = style.get("visibility")
    return Look(
        removed=outer.removed or _removes(style),
        invisible=visibility != "visible" if visibility else outer.invisible,
        tiny=_is_tiny(size_px, relative, outer) if size not in ("", "inherit") else outer.tiny,
        colour=outer.colour
        if style.get("color", "inherit") == "inherit"
        else _colour(style["color"]),
        background=outer.background if behind == _CLEAR else behind,
    )


def _is_tiny(size_px: float | None, relative: bool, outer: Look) -> bool:
    return (size_px is not None and size_px < 2) or (relative and outer.tiny)


def _removes(style: Style) -> bool:
    def at_most(most: float, *names: str) -> bool:
        lengths = (_pixels(style.get(name, "")) for name in names)
        return any(length is not None and length <= most for length in lengths)

    clipped = "hidden" in (style.get("overflow"), style.get("overflow-y"), style.get("overflow-x"))
    return (
        style.get("display") == "none"
        or at_most(0.05, "opacity")
        or (clipped and at_most(1, "height", "max-height", "width", "max-width"))
        or at_most(_OFF_THE_PAGE_PX, "text-indent", "left", "top", "margin-left", "margin-top")
        or style.get("transform") == "scale(0)"
    )


_PROPERTIES = re.compile(
    r"display|visibility|opacity|transform|text-indent|left|top|color|font(?:-size)?|overflow(?:-[xy])?|"
    r"(?:max-)?(?:height|width)|margin-(?:left|top)|background(?:-color|-image)?"
)


def _declarations(css: str) -> Style:
    pairs = (declaration.partition(":") for declaration in css.split(";"))
    style = {name.strip(): value.partition("!")[0].strip()[:200] for name, _, value in pairs}
    return {name: value for name, value in style.items() if _PROPERTIES.fullmatch(name)}


def _pixels(value: str) -> float | None:
    """None unless the value begins with a length. In `font: 400 12px`, 400 is large enough."""
    length = _LENGTH.match(value)
    return float(length[1]) * _PIXELS.get(length[2], 1) if length else None


def _colour(value: str) -> Colour | None:
    if not (found := _COLOUR.fullmatch(value)):
        return _CLEAR if value == "none" else None
    text = _NAMED.get(found[0], found[0])
    if text.startswith("#"):
        return tuple(
            bytes.fromhex(text[1:] if len(text) == 7 else "".join(2 * c for c in text[1:]))
        )
    numbers = [float(number) for number, _ in _LENGTH.findall(text)]
    if text == "transparent" or numbers[3:] == [0]:
        return _CLEAR
    return tuple(map(int, numbers[:3])) if len(numbers) >= 3 else None
