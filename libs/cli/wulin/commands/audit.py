"""`wulin audit`: export the sealed log, and verify an export."""

from cyclopts import App

command = App(name="audit", help="Export the sealed log, and verify an export.")
for module, name, summary in (
    ("verify", "verify", "Check an export, with no server."),
    ("sealed", "export", "Write the sealed log to a file."),
    ("sealed", "key", "Print the public key that auditors need."),
    ("sealed", "checkpoint", "Print the latest checkpoint."),
    ("sealed", "erasures", "Print the ids of the players who have been erased."),
    ("sealed", "rotate", "Hand the seals over to a new private key."),
):
    command.command(f"wulin.history.{module}:{name}", name=name, help=summary)
