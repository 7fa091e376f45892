"""`wulin pal`: Chinese Paladin through SDLPAL."""

from cyclopts import App, Group

SUBCOMMANDS = {
    ("Attach an engine", "attaching"): ["demo", "bridge", "doctor"],
    ("Play", "playing"): ["new", "play", "do", "stop"],
    ("Look back", "history"): ["list_", "report", "transcript", "compare", "replay"],
}

command = App(help="Play Chinese Paladin through SDLPAL.")
for order, ((title, module), functions) in enumerate(SUBCOMMANDS.items()):
    group = Group(title, sort_key=order)
    for place, function in enumerate(functions):
        path = f"wulin.pal.{module}:{function}"
        command.command(path, name=function.rstrip("_"), group=group, sort_key=place)
