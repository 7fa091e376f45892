import pytest

from tests.harness import ROOT
from tests.mail.mail_tools import letter, parse
from tests.mail.reporting import bounce, complaint
from tests.mail.test_composing import composed
from wulin_letters.reports import read_report

OURS = parse(composed())
SAMPLES = ROOT.parent / "shared/mail/sisimai"


def finding(raw):
    report = read_report(raw, null_sender=False)
    return report and report.finding


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, "hard_bounce"),
        ({"status": "5.0.0 (permanent failure)", "words": "550 No"}, "hard_bounce"),
        ({"status": "5.0.0", "words": "550 Bad SPF records"}, "soft_bounce"),
        ({"status": "5.2.2", "words": "552 Mailbox full"}, "soft_bounce"),
        ({"status": "5.7.1", "words": "550 Refused"}, "soft_bounce"),
        ({"status": "4.4.7", "words": "Timed out"}, "soft_bounce"),
        ({"action": "delayed"}, None),
        ({"action": "delivered", "status": "2.0.0"}, None),
    ],
)
def test_only_a_missing_mailbox_is_a_hard_bounce(fields, expected):
    assert finding(bounce(OURS, **fields)) == expected


def test_only_some_feedback_is_a_complaint():
    kinds = ("abuse", "Opt-Out", "not-spam", "auth-failure")
    assert [finding(complaint(OURS, kind)) for kind in kinds] == ["complaint"] * 2 + [None] * 2


def test_a_player_who_attaches_our_letter_reports_nothing_and_outlook_does():
    forward = letter("550 5.1.1 User unknown, he said.")
    forward.add_attachment(attached := parse(composed()))
    assert finding(forward.as_bytes()) is None
    attached["X-HmXmrOriginalRecipient"] = "li@example.com"
    assert finding(forward.as_bytes()) == "complaint"


def test_the_words_of_the_returned_letter_are_not_the_servers():
    returned = composed("There is no such user here. 550 5.1.1").decode()
    text = f"552 5.2.2 Mailbox full\n\n{returned}"
    report = read_report(letter(text, sender="mailer-daemon@example.com").as_bytes(), True)
    assert (report.finding, report.smtp_code) == ("soft_bounce", 552)
    assert (report.tag, report.address) == (OURS["X-Wulin-Letter"], OURS["To"])


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the public samples are not here")
def test_public_bounces():
    found = {file.stem: finding(file.read_bytes()) for file in SAMPLES.glob("*.eml")}
    hard = "amazonses-01 amazonses-02 exchange2007-01 gmail-01 office365-01 postfix-01 qmail-01"
    assert {name for name, each in found.items() if each == "hard_bounce"} == {
        f"lhost-{name}" for name in [*hard.split(), "yahoo-01"]
    }
    assert not any(each for name, each in found.items() if not name.startswith("lhost"))
