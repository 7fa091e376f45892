"""The names of `wulin_characters.chat`, where they were first released."""

from wulin_characters.chat import Chat, Message, says, tool_schema, with_tools, without_tools

__all__ = ["Chat", "Message", "says", "tool_schema", "with_tools", "without_tools"]
