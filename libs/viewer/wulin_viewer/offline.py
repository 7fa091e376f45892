"""The viewer and one match in a single file, which opens with no server."""

from importlib.resources import files

from jinja2 import Environment

from wulin_names import DEFAULT_LANGUAGE, names
from wulin_schemas.combat import Replay
from wulin_schemas.report import Diagnosis
from wulin_schemas.review import Review
from wulin_viewer.bundle import bundle
from wulin_viewer.page_data import FighterLabel, ViewerData, json_island, lexicon


def offline_page(
    replay: Replay,
    fighters: tuple[str, str],
    diagnoses: tuple[Diagnosis, Diagnosis],
    language: str = DEFAULT_LANGUAGE,
    review: Review | None = None,
    frame: int | None = None,
) -> str:
    a, b = (_label(label, language) for label in fighters)
    showing = ViewerData(
        replay=replay,
        fighters={"a": a, "b": b},
        diagnoses={"a": diagnoses[0], "b": diagnoses[1]},
        review=review,
        frame=frame,
    )
    words = lexicon(language).words
    parts = bundle("replay.js")
    page = (files("wulin_viewer") / "offline.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True).from_string(page)
    return template.render(
        language=language,
        policy=parts.policy,
        title=words["stage.title"].format(a=a.name, b=b.name),
        place=names(language).name("map", replay.map.key),
        seed=words["stage.seed"].format(seed=replay.seed),
        needs_script=words["stage.needs_script"],
        data=json_island("showing", showing) + json_island("lexicon", lexicon(language)),
        style=parts.style,
        script=parts.script,
    )


def _label(label: str, language: str) -> FighterLabel:
    """The command line takes a house fighter's id in any case, and with a hyphen."""
    house_name = lexicon(language).house.get(label.lower().replace("-", "_"))
    return FighterLabel(house_name or label, house=house_name is not None)
