"""The HTTP API, the pages and MCP. It writes nothing: it checks callers and asks others."""

from wulin_schemas.old_names import keep_old_names

keep_old_names()
