"""The names of `wulin_characters.scripted`, where they were first released."""

from wulin_characters.scripted import ScriptedModel

__all__ = ["ScriptedModel"]
