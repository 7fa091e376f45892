import pytest

from wulin_letters.refusals import about

REPLIES = {
    "account": [
        ("session", "554 5.7.1 Service unavailable"),
        ("session", "535 Authentication Credentials Invalid"),
        ("session", "451 Authentication failed: Maximum credits exceeded"),
        ("sender", "550 No"),
        ("sender", "403 You are not authorized to send from that email address"),
        ("recipient", "530 Authentication required"),
        ("recipient", "554 5.7.1 <li@example.com>: Relay access denied"),
        ("recipient", "454 4.7.1 <li@example.com>: Relay access denied"),
        ("recipient", "554 5.7.1 <li@example.com>: Recipient address rejected: Access denied"),
        ("recipient", "550 5.1.0 <jack@inn.example>: Sender address rejected: User unknown"),
        ("recipient", "554 5.7.1 Client host [192.0.2.1] blocked using a list of spam sources"),
        ("data", "554 Message rejected: Sending paused for this account"),
        ("data", "554 Message rejected: Email address is not verified. li@example.com"),
        ("data", "554 Access denied: User x is not authorized to perform ses:SendRawEmail"),
        ("data", "454 Throttling failure: Daily message quota exceeded"),
        ("data", "550 5.4.5 Daily user sending quota exceeded."),
        ("data", "550 The from address does not match a verified Sender Identity"),
        ("data", "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException"),
        ("data", "550 5.1.8 Access denied, bad outbound sender"),
        ("data", "552 Message would take you over your relay quota of 500"),
        ("data", "554 Account suspended for spam"),
        ("data", "554 Your account is on probation and domains are limited to 100 messages / hour"),
        ("data", "421 Domain inn.example is not allowed to send: recipient limit exceeded"),
        ("data", "554 5.7.0 The limit on the number of allowed outgoing messages was exceeded"),
    ],
    "later": [
        ("session", "421 Too many concurrent SMTP connections"),
        ("recipient", "451 4.3.0 <li@example.com>: Temporary lookup failure"),
        ("data", "451 Temporary service failure"),
        ("data", "454 Throttling failure: Maximum sending rate exceeded"),
    ],
    "mailbox": [
        ("recipient", "450 4.1.2 <li@example.com>: Recipient address rejected: Domain not found"),
        ("recipient", "451 Greylisted"),
        ("recipient", "552 5.2.2 Mailbox full"),
    ],
    "address": [
        ("recipient", "550 5.1.1 <paused@example.com>: Recipient address rejected"),
        ("recipient", "550 Requested action not taken: mailbox unavailable"),
        ("recipient", "550 5.2.1 The email account that you tried to reach is disabled"),
        ("data", "550 5.1.10 RESOLVER.ADR.RecipientNotFound"),
    ],
    "letter": [
        ("sender", "552 5.3.4 Message size exceeds fixed limit"),
        ("data", "552 Message is too long."),
        ("data", "554 Message rejected: Email contains a virus"),
        ("data", "550 5.7.1 Rejected as spam"),
        ("data", "554 Transaction failed: Domain contains illegal character"),
        ("data", "554 Transaction failed: Illegal address"),
    ],
    "unclear": [
        ("recipient", "550 No"),
        ("recipient", "550 <spam@example.com> refused by 5.1.1.7"),
        ("data", "554 Transaction failed"),
        ("data", "554 5.7.1 Message rejected"),
    ],
}


@pytest.mark.parametrize("expected", REPLIES)
def test_what_a_refusal_is_about(expected):
    found = {reply: about(stage, int(reply[:3]), reply[4:]) for stage, reply in REPLIES[expected]}
    assert found == dict.fromkeys(found, expected)
