"""`wulin tournament`: rank a folder of fighters, or take part in a server's tournament."""

from cyclopts import App

# Each is a module of `wulin.tournaments`, a function in it, and a summary.
SUBCOMMANDS: tuple[tuple[str, str, str], ...] = (
    ("run", "run", "Rank every .js file in a folder, with no server."),
    ("taking_part", "list_", "List a server's tournaments."),
    ("taking_part", "show", "Show entries, progress and standings."),
    ("taking_part", "enter", "Enter your fighter, or replace your entry."),
    ("taking_part", "withdraw", "Take your entry out."),
    ("operating", "open_", "Open a tournament, as the operator."),
    ("operating", "invite", "Invite more people."),
    ("operating", "remove", "Take somebody's entry out."),
    ("operating", "close", "Close entries before the deadline."),
    ("operating", "cancel", "End a tournament with no result."),
)

command = App(name="tournament", help="Rank a folder of fighters, or hold a server's tournament.")
for place, (module, function, summary) in enumerate(SUBCOMMANDS):
    name = function.strip("_").replace("_", "-")
    command.command(
        f"wulin.tournaments.{module}:{function}", name=name, help=summary, sort_key=place
    )
