"""`wulin mail`: read a letter, send one, or check a mail set-up."""

from cyclopts import App

command = App(name="mail", help="Read a letter, send one, or check a mail set-up.")
command.command("wulin.mail.read:read", name="read", help="Show how a letter is read.")
command.command("wulin.mail.send:send", name="send", help="Write to a character; print the reply.")
command.command("wulin.mail.doctor:doctor", name="doctor", help="Check what real players need.")
