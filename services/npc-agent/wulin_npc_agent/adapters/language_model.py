"""The names of `wulin_characters.language_model`, where they were first released."""

from wulin_characters.language_model import Knock, LanguageModel, Message

__all__ = ["Knock", "LanguageModel", "Message"]
