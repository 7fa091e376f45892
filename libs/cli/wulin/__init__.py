"""The `wulin` command, and the Python client in `wulin.client`."""
