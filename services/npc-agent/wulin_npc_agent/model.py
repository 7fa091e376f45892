"""The names of `wulin_characters.model`, where they were first released."""

from wulin_characters.model import AccountRefused, Answer, Model, ModelAway

__all__ = ["AccountRefused", "Answer", "Model", "ModelAway"]
