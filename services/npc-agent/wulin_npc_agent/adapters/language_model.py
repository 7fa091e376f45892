"""The names of `wulin_characters.language_model`, where they were first released."""

from wulin_characters.chat import Message, tool_schema
from wulin_characters.language_model import Knock, LanguageModel, logger

__all__ = ["Knock", "LanguageModel", "Message", "logger", "tool_schema"]
