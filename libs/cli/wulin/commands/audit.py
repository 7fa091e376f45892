"""`wulin audit`: export the sealed log, verify it, and be its witness."""

from cyclopts import App

command = App(name="audit", help="Export the sealed log, verify it, and be its witness.")
for module, name, summary in (
    ("history.verify", "verify", "Check an export, with no server."),
    ("history.receipts", "receipt", "Check the receipt of one result, with no server."),
    ("witness.command", "witness", "Cosign a server's checkpoints, and catch a second history."),
    ("witness.evidence", "evidence", "Check a witness's proof of two histories, with no server."),
    ("history.sealed", "export", "Write the sealed log to a file."),
    ("history.sealed", "key", "Print the public key that auditors need."),
    ("history.sealed", "checkpoint", "Print the latest checkpoint."),
    ("history.sealed", "erasures", "Print the ids of the players who have been erased."),
    ("history.sealed", "rotate", "Hand the seals over to a new private key."),
):
    command.command(f"wulin.{module}:{name}", name=name, help=summary)
