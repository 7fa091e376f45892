"""Every event, request and reply, as msgspec Structs."""
