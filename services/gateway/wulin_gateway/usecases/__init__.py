"""What callers can do, with their tokens and limits, whether they come by HTTP or MCP."""
