"""Characters with no model: a written line is their answer, and its calls are their tools."""

from wulin_characters.model import Answer
from wulin_schemas.player import Utterance
from wulin_story.persona import Scene
from wulin_story.script import choose_line
from wulin_story.tools import speak


class ScriptedModel:
    name = "scripted"

    async def answer(self, scene: Scene) -> Answer:
        line = choose_line(scene.letter, scene.standing)
        return Answer(Utterance(text=line.text, calls=tuple(map(speak, line.calls))), final=True)

    async def condense(self, scene: Scene) -> Answer:
        return Answer(Utterance(text=scene.summary))

    async def check(self) -> str:
        return "No model is set, so characters answer from their scripted lines."
