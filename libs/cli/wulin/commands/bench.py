"""`wulin bench`: one subcommand for each module of `wulin.bench`."""

import pkgutil

from cyclopts import App

import wulin.bench

command = App(name="bench", help="Measure speed against a baseline in the same run.")
for module in pkgutil.iter_modules(wulin.bench.__path__):
    if not module.name.startswith("_"):
        command.command(f"wulin.bench.{module.name}:command", name=module.name.replace("_", "-"))
