"""The names of `wulin_characters.failures`, where they were first released."""

from wulin_characters.failures import Failure, failure_of

__all__ = ["Failure", "failure_of"]
