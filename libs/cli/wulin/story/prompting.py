"""`wulin world prompt`: what a character's model would be sent."""

from pathlib import Path

from wulin.options import JsonOption
from wulin.printing import say, say_json
from wulin.story.folder import action_of, world_in
from wulin.story.showing import prompt_lines
from wulin.story.starting import AfterOption, GivenOption, opening_actions, started
from wulin_characters.chat import tool_schema
from wulin_characters.offline.prompts import ANY_LETTER, prompt_for


async def command(
    folder: Path,
    character: str,
    letter: str = ANY_LETTER,
    /,
    *,
    after: AfterOption = None,
    given: GivenOption = None,
    json: JsonOption = False,
) -> None:
    """Show the messages and tools that a character's model would be sent. No model is called.

    Parameters
    ----------
    character
        Its address, such as jack.
    letter
        The player's letter. It decides the language, the checked words and what is recalled.
    """
    world = world_in(folder, quiet=json)
    action = action_of({"to": character, "write": letter}, world)
    session = await started(world, opening_actions(folder, world, after, given))
    chat = await prompt_for(session, action.to, action.text)
    if json:
        return say_json({"messages": chat.messages, "tools": [*map(tool_schema, chat.tools)]})
    return say("\n".join(prompt_lines(chat)))
