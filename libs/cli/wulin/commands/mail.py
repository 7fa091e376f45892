"""`wulin mail`: read or send a letter, check a mail set-up, and look after the mail."""

from cyclopts import App

command = App(name="mail", help="Read or send a letter, check the set-up, look after the mail.")
command.command("wulin.mail.read:read", name="read", help="Show how a letter is read.")
command.command("wulin.mail.send:send", name="send", help="Write to a character; print the reply.")
command.command("wulin.mail.doctor:doctor", name="doctor", help="Check what real players need.")
command.command(
    "wulin.mail.undelivered:undelivered",
    name="undelivered",
    help="List replies that have not arrived.",
)
command.command("wulin.mail.undelivered:resend", name="resend", help="Send failed replies again.")
command.command("wulin.mail.undelivered:give_up", name="give-up", help="Stop trying a kept reply.")
command.command(
    "wulin.mail.undelivered:stopped", name="stopped", help="List addresses that get no mail."
)
command.command(
    "wulin.mail.undelivered:resume", name="resume", help="Write to a stopped address again."
)
command.command(
    "wulin.mail.postmaster:postmaster",
    name="postmaster",
    help="Read mail to postmaster@ and abuse@.",
)
