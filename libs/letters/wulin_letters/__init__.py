"""Letters, with no I/O: reading one, composing a reply, and the inbox and delivery entities."""
