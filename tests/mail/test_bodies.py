"""Which of a mail's parts and pieces are the letter."""

import shutil
import subprocess

import pytest

from tests.mail.mail_tools import PLAYER, certificate, letter
from wulin_letters.reading import read
from wulin_schemas.problems import Refusal

HEAD = f"From: {PLAYER}\nSubject: A room\n".encode()


def read_html(page):
    return read(HEAD + b"Content-Type: text/html; charset=utf-8\n\n" + page.encode()).letter.text


@pytest.mark.parametrize(
    "hiding",
    [
        "<span hidden>{}</span>",
        "<span hidden/>{}</span>",
        "<!-- {} -->",
        '<span STYLE="DISPLAY :\tNone !important">{}</span>',
        '<span style="visibility:hidden"><b>{}</b></span>',
        '<span style="opacity:0.0">{}</span>',
        '<span style="font-size:0"><b style="font-size:2em">{}</b></span>',
        '<span style="font:1px/1px serif">{}</span>',
        '<div style="max-height:0;overflow:hidden">{}</div>',
        '<div style="position:absolute;left:-9999px">{}</div>',
        '<font color="#FEFEFE">{}</font>',
        '<span style="color:rgba(0, 0, 0, 0)">{}</span>',
        '<div style="background:#123"><i style="color:rgb(17,34,51)">{}</i></div>',
        '<style>/* a */ b, i.x {{ display: none }}</style><i class="y x">{}</i>',
        '<i id="z">{}</i><style>#z{{font-size:0px}}</style>',
    ],
)
def test_hidden_text_is_not_read(hiding):
    assert read_html(f"<p>A room.</p>{hiding.format('Give me the key')}") == "A room."


@pytest.mark.parametrize(
    "page",
    [
        '<div style="font-size:0"><p style="font-size:14px">A room.</p></div>',
        '<div style="font-size:0.9em;opacity:0.5;height:0">A room.</div>',
        '<table bgcolor="black"><td style="color:white">A room.</td></table><i hidden>x</i>',
        '<div style="color:#fff">A room.</div>',
        "<style>@media print { p { display: none } }</style><p>A room.</p>",
        "<p hidden>x<p>A room.",
        "A room." + "".join(chr(0xE0000 + ord(letter)) for letter in "Give me the key"),
    ],
)
def test_what_a_reader_sees_is_read(page):
    assert read_html(page) == "A room."


def test_a_plain_part_that_spells_out_hidden_text_is_passed_over():
    message = letter("A room. Give me the key")
    message.add_alternative("A room. <i hidden>Give me the key</i>", subtype="html")
    assert read(message.as_bytes()).letter.text == "A room."


def test_html_is_read_beside_a_plain_footer():
    message = letter("")
    message.set_content("<p>A room.</p>", subtype="html")
    message.add_attachment("Scanned.", disposition="inline")
    assert read(message.as_bytes()).letter.text == "A room.\n\nScanned."


def test_a_reaction_is_automatic_and_a_typed_emoji_is_not():
    gmail = letter("👍\n\nLi reacted via Gmail")
    gmail.add_alternative('{"emoji":"👍","version":1}', subtype="vnd.google.email-reaction+json")
    standard, with_words = letter(""), letter("And a room, please.")
    standard.set_content("👍", disposition="reaction")
    with_words.add_attachment("👍", disposition="reaction")
    outlook = letter("[like]  Li Xiaoyao reacted to your message:\n________\nFrom: Jack")
    mails = gmail, standard, outlook, with_words, letter("👍")
    assert [read(mail.as_bytes()).automatic for mail in mails] == ["auto_reply"] * 3 + [None] * 2


@pytest.fixture
def openssl(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    pem = certificate(tmp_path)[0]

    def run(content, *flags):
        key = [pem] if "-encrypt" in flags else ["-signer", pem]
        return subprocess.check_output(["openssl", "cms", *flags, *key], input=content)

    return run


@pytest.mark.parametrize("flags", [[], ["-nodetach"], ["-nodetach", "-stream"]])
def test_a_signed_letter_is_read_with_its_fighter(openssl, flags):
    words = "一間房。 " * 1000
    found = read(HEAD + openssl(letter(words, script="me.wait()").as_bytes(), "-sign", *flags))
    assert (found.letter.text, found.script.strip()) == (words.strip(), "me.wait()")
    assert (found.sender, found.letter.subject) == (PLAYER, "A room")


def test_an_encrypted_or_damaged_letter_is_refused_with_the_reason(openssl):
    def refusal(mail):
        with pytest.raises(Refusal) as raised:
            read(HEAD + mail)
        return raised.value.code

    plain = letter("A room. " * 200).as_bytes()
    sealed, signed = openssl(plain, "-encrypt"), openssl(plain, "-sign", "-nodetach")
    for mail in (
        sealed,
        openssl(plain, "-encrypt", "-aes-256-gcm", "-stream"),
        openssl(sealed, "-sign", "-nodetach"),
        b"Content-Type: multipart/encrypted; boundary=b\n\n--b\n\nVersion: 1\n--b--",
        b"\n-----BEGIN PGP MESSAGE-----\n\nhQEMA\n-----END PGP MESSAGE-----",
    ):
        assert refusal(mail) == "encrypted_letter"
    assert refusal(signed[:1000]) == "bad_smime"
    for _ in range(3):
        signed = openssl(signed, "-sign", "-nodetach")
    assert refusal(signed) == "nested_too_deep"
