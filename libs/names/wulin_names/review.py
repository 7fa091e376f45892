"""Filling in the `text` of a review or of patterns, in a reader's language."""

from functools import cache, reduce
from importlib.resources import files

from msgspec.structs import asdict, replace

from wulin_names.languages import DEFAULT_LANGUAGE
from wulin_names.tables import names
from wulin_names.words import Words, read_words
from wulin_schemas.review import Cause, Finding, Moment, Pattern, Patterns, Review, SideReview

_SOURCES_NAMED = 3
_NOT_SKILLS = {"poison": ("status", "poisoned"), "mist": ("terrain", "mist")}


@cache
def review_words() -> dict[str, Words]:
    return read_words(files("wulin_names") / "review_words")


def explain_review(review: Review, language: str = DEFAULT_LANGUAGE) -> Review:
    wording = _Wording(language)
    sides = {"a": wording.side(review.a), "b": wording.side(review.b)}
    verdict = wording.say(f"verdict.{review.verdict.key}", **asdict(review.verdict))
    findings = sides[review.loser].findings if review.loser else []
    if findings and review.verdict.key != "forfeit":
        verdict = wording.say("line.verdict", verdict=verdict, finding=findings[0].text)
    return replace(
        review,
        verdict=replace(review.verdict, text=verdict),
        moments=[wording.moment(each) for each in review.moments],
        **sides,
    )


def explain_patterns(found: Patterns, language: str = DEFAULT_LANGUAGE) -> Patterns:
    wording = _Wording(language)
    said = [wording.say("line.reviewed", losses=found.losses, wins=found.wins)]
    if not found.patterns:
        said.append(wording.say("line.no_patterns" if found.losses else "line.no_losses"))
    elif not any(each.gap for each in found.patterns):
        said.append(wording.say("line.no_gap" if found.wins else "line.no_wins"))
    patterns = [wording.pattern(each, found.losses) for each in found.patterns]
    return replace(found, patterns=patterns, text=wording.joined(said))


class _Wording:
    def __init__(self, language: str) -> None:
        self._names = names(language)
        self._words = review_words()[language]

    def say(self, word: str, /, **values: object) -> str:
        return self._words[word].format_map(values)

    def joined(self, sentences: list[str]) -> str:
        return reduce(lambda x, y: self.say("joint.sentences", first=x, second=y), sentences)

    def side(self, side: SideReview) -> SideReview:
        said = [self.say("line.frames", **side.frames)]
        if side.damage_by_distance:
            by_source = [f"{self._source(key)} {n}" for key, n in side.damage_by_source.items()]
            by_distance = [
                self.say("line.at_distance", distance=distance, damage=damage)
                for distance, damage in side.damage_by_distance.items()
            ]
            lists = {"by_source": self._list(by_source), "by_distance": self._list(by_distance)}
            said.insert(0, self.say("line.damage", **lists))
        findings = [self._finding(each) for each in side.findings]
        return replace(side, findings=findings, text=self.joined(said))

    def moment(self, moment: Moment) -> Moment:
        text = self._cause(moment)
        if moment.hp_lost:
            text = self.say("line.moment", cause=text, **asdict(moment))
        return replace(moment, text=text)

    def pattern(self, pattern: Pattern, all_losses: int) -> Pattern:
        values = asdict(pattern) | {"cause": self._cause(pattern), "all_losses": all_losses}
        lines = {"pattern": True, "in_wins": pattern.cost_per_win is not None, "gap": pattern.gap}
        said = [self.say(f"line.{line}", **values) for line, wanted in lines.items() if wanted]
        return replace(pattern, text=self.joined(said))

    def _finding(self, finding: Finding) -> Finding:
        text = self.say("line.finding", cause=self._cause(finding), **asdict(finding))
        return replace(finding, text=text)

    def _cause(self, cause: Cause) -> str:
        skill = ("skill", cause.skill) if cause.skill else ("reason", "unknown_skill")
        sources = (self._source(key) for key in cause.sources[:_SOURCES_NAMED])
        # A skill's name is a phrase, which would run into the sentence around it.
        own, *others = (
            self.say("joint.name", name=n) for n in (self._names.name(*skill), *sources)
        )
        return self.say(f"cause.{cause.key}", skill=own, sources=self._list(others))

    def _source(self, key: str) -> str:
        return self._names.name(*_NOT_SKILLS.get(key, ("skill", key)))

    def _list(self, parts: list[str]) -> str:
        return self._words["joint.list"].join(parts)
