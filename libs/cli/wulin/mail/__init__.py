"""The subcommands of `wulin mail`."""
