"""What a mail server sends back about a letter."""

from email.utils import make_msgid


def bounce(returned, status="5.1.1", words="550 5.1.1 User unknown", action="failed", to=None):
    fields = (
        f"Reporting-MTA: dns; mx.example\n\nFinal-Recipient: rfc822; {to or returned['To']}\n"
        f"Action: {action}\nStatus: {status}\nDiagnostic-Code: smtp; {words}\n"
    )
    return _report("MAILER-DAEMON@mx.example", "delivery-status", fields, returned)


def complaint(returned, kind="abuse"):
    fields = f"Feedback-Type: {kind}\nUser-Agent: Feedback/1\nVersion: 1\n"
    return _report("complaints@email-abuse.amazonses.com", "feedback-report", fields, returned)


def _report(sender, kind, fields, returned):
    """`returned` is a message, or a dict of the headers that the server gives back."""
    headers = "".join(f"{name}: {value}\n" for name, value in returned.items())
    text = (
        f"From: {sender}\nSubject: Report\nMessage-ID: {make_msgid(domain='mx.example')}\n"
        f"Content-Type: multipart/report; report-type={kind}; boundary=b\n\n"
        f"--b\n\nAbout your mail.\n--b\nContent-Type: message/{kind}\n\n{fields}\n"
        f"--b\nContent-Type: text/rfc822-headers\n\n{headers}\n--b--\n"
    )
    return text.replace("\n", "\r\n").encode()
