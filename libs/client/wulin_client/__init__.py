"""The HTTP client, which programs import as `wulin.client`."""
