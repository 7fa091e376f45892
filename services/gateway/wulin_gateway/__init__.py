"""The HTTP API, the pages and MCP. It writes nothing: it checks callers and asks others."""
