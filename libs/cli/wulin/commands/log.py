"""`wulin log`: explore the log of a system, or an export."""

from cyclopts import App

command = App(name="log", help="Explore the log of a system, or an export.")
for module, name, summary in (
    ("explore", "tail", "Print the latest records, and follow new ones."),
    ("explore", "show", "Print an entity's state, or the leaderboard, at any moment."),
    ("explore", "trace", "Print a chain of cause and effect."),
    ("parked", "parked", "List the records that a service keeps failing on, and retry them."),
):
    command.command(f"wulin.history.{module}:{name}", name=name, help=summary)
