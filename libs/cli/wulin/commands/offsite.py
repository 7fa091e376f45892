"""`wulin offsite`: keep encrypted backups in an S3-compatible store."""

from cyclopts import App

command = App(
    name="offsite",
    help="Keep encrypted backups in an S3-compatible store, named by the usual AWS_* variables.",
)
for function, name, summary in (
    ("send", "send", "Take a backup, encrypt it, store it, and delete the oldest."),
    ("show", "list", "List the stored backups."),
    ("fetch", "fetch", "Download and decrypt a backup, with all that a restore needs."),
):
    command.command(f"wulin.offsite.commands:{function}", name=name, help=summary)
