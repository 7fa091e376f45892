"""MCP: the use cases of the HTTP API, offered as tools."""
