"""MCP: a second door to the use cases of the HTTP API."""
