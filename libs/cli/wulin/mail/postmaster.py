"""`wulin mail postmaster`."""

import textwrap

from wulin.options import JsonOption
from wulin.printing import say, say_json, say_lines
from wulin.story.operator import DataOption, operator_client
from wulin_schemas.postmaster import PostmasterEntry, PostmasterPage


async def postmaster(*, after: int = 0, data: DataOption = None, json: JsonOption = False) -> None:
    """Read mail to postmaster@ and abuse@, oldest first. Its senders are not verified.

    Parameters
    ----------
    after
        Show only mail with a higher number than this.
    """
    entries: list[PostmasterEntry] = []
    position: int | None = after
    async with operator_client(data) as client:
        while position is not None:
            page = await client.call(
                "GET", "/operator/mail/postmaster", PostmasterPage, query={"after": position}
            )
            entries += page.entries
            position = page.next
    if json:
        return say_json({"entries": entries})
    for entry in entries:
        mail = entry.mail
        heading = f"{entry.sequence}  {entry.time:%Y-%m-%d %H:%M}  to {mail.to}@"
        say_lines([heading, f"From: {mail.sender}", f"Subject: {mail.subject}"])
        # Every line is marked, so that no text can pass for another mail.
        say(textwrap.indent(mail.text, "  | ", lambda _: True) + "\n")
    return None if entries else say("There is no mail.")
