"""What a character would be told, found with no model."""

import json
from dataclasses import dataclass

from wulin_characters.chat import Chat, tool_schema, with_tools
from wulin_characters.model import Answer
from wulin_characters.offline.session import Session
from wulin_characters.scripted import ScriptedModel
from wulin_schemas.problems import Refusal
from wulin_story.persona import Scene

ANY_LETTER = "(A letter.)"


@dataclass
class _Listener(ScriptedModel):
    scene: Scene | None = None

    async def answer(self, scene: Scene) -> Answer:
        self.scene = scene
        return await super().answer(scene)


async def prompt_for(session: Session, character: str, letter: str) -> Chat:
    """The letter is really answered, in a copy, so its checked words and its delay count."""
    trial, listener = session.copy(), _Listener()
    trial.model = ScriptedModel()
    await trial.write(character, letter, answered_by=listener)
    await trial.wait_for_answers()
    if listener.scene is None:
        detail = f"No model is asked: {character}@ is away until its reachable_when holds."
        raise Refusal("character_away", detail)
    return with_tools(listener.scene)


def all_but_the_letter(scene: Scene) -> str:
    """Every text of the prompt, the tools' included, but for the letter that it answers."""
    chat = with_tools(scene)
    letter = max(place for place, each in enumerate(chat.messages) if each["role"] == "user")
    tools = (json.dumps(tool_schema(tool), ensure_ascii=False) for tool in chat.tools)
    texts = (tool.replace("\\n", "\n") for tool in tools)
    return "\n".join([*(message["content"] for message in chat.messages[:letter]), *texts])
