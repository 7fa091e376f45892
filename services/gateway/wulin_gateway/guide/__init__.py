"""The agent's guide: an English template, filled in from the rules and a language's names."""

from wulin_gateway.guide.filling import UnknownPlaceholder, agent_guide, fill, llms_txt

__all__ = ["UnknownPlaceholder", "agent_guide", "fill", "llms_txt"]
