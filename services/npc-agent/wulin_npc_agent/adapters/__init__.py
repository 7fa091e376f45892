"""Where the models were first released. They live in `wulin_characters`."""
