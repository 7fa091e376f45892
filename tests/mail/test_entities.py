from functools import reduce

import pytest

from wulin_letters import delivery, inbox
from wulin_schemas.delivery import LetterSent, SendingDeferred, SendingFailed
from wulin_schemas.inbox import (
    InvitationIssued,
    LetterReceived,
    MailResumed,
    MailStopped,
    PlayerErased,
)
from wulin_schemas.problems import Unavailable
from wulin_schemas.vault import Encrypted

BLOB = Encrypted(player="p", ciphertext=b"?")
LETTER = {"character": "jack", "proof": "none", "content": BLOB}
INVITED = InvitationIssued(number=1, character="jack", fingerprint="a", issued_at_s=0, thread=BLOB)


def decide(entity, given, command):
    return entity.decide(command, reduce(entity.evolve, given, entity.initial()))


def invite(now_s):
    return inbox.Invite(character="jack", fingerprint="b", now_s=now_s, thread=BLOB)


def test_letters_are_numbered_and_a_copy_is_not():
    given = [LetterReceived(number=1, fingerprint="a", **LETTER)]
    assert decide(inbox, given, inbox.ReceiveLetter(fingerprint="a", **LETTER)) == []
    assert decide(inbox, given, inbox.ReceiveLetter(fingerprint="b", **LETTER)) == [
        LetterReceived(number=2, fingerprint="b", **LETTER)
    ]


def test_one_invitation_a_day_and_none_after_a_stop():
    assert decide(inbox, [INVITED], invite(86399)) == []
    assert decide(inbox, [INVITED], invite(86400)) == [
        InvitationIssued(
            number=2, character="jack", fingerprint="b", issued_at_s=86400, thread=BLOB
        )
    ]
    assert decide(inbox, [INVITED, MailStopped(fingerprint="s")], invite(86400)) == []


@pytest.mark.parametrize(
    ("reason", "times", "lifted_by"),
    [
        ("asked", 5, {"none", "token", "dkim", "reply_key"}),
        ("complaint", 5, {"dkim", "reply_key"}),
        ("bounce", 2, {"dkim", "reply_key"}),
        ("bounce", 3, set()),
    ],
)
def test_which_letters_lift_a_stop(reason, times, lifted_by):
    def lifts(proof):
        stop = MailStopped(fingerprint="s", reason=reason)
        earlier = [stop] * 5 + [MailResumed(by="operator")]
        given = [*earlier, *[stop, MailResumed(by="letter")] * (times - 1), stop]
        given += decide(
            inbox, given, inbox.ReceiveLetter(fingerprint="a", **LETTER | {"proof": proof})
        )
        return not reduce(inbox.evolve, given, inbox.initial()).stopped

    assert set(filter(lifts, ["none", "token", "dkim", "reply_key"])) == lifted_by


def test_an_erased_inbox_takes_nothing_more():
    assert decide(inbox, [PlayerErased()], inbox.Erase()) == []
    with pytest.raises(Unavailable):
        decide(inbox, [PlayerErased()], inbox.ReceiveLetter(fingerprint="a", **LETTER))


def test_a_delivery_is_deferred_once_and_settled_once():
    deferred = SendingDeferred(player="p", smtp_code=451)
    sent = LetterSent(player="p", message_id="<m@x>", by="relay")
    failed = SendingFailed(player="p", reason="rejected", smtp_code=550)
    assert decide(delivery, [deferred], delivery.RecordAttempt(deferred)) == []
    assert decide(delivery, [deferred], delivery.RecordAttempt(sent)) == [sent]
    assert decide(delivery, [sent], delivery.RecordAttempt(failed)) == []


def test_a_long_inbox_forgets_no_letter_and_seldom_suspects_a_new_one():
    given = [LetterReceived(number=n + 1, fingerprint=f"old {n}", **LETTER) for n in range(5000)]
    state = reduce(inbox.evolve, given, inbox.initial())
    assert all(state.may_have_seen(event.fingerprint) for event in given)
    assert sum(state.may_have_seen(f"new {n}") for n in range(2000)) < 20
