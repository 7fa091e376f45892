"""Which parts of a mail are its text, and what that text is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from email.utils import collapse_rfc2231_value

from wulin_letters import mime, smime
from wulin_letters.copies import squeezed
from wulin_letters.formats import read_html, unflow
from wulin_schemas.problems import Refusal

MAX_BODY_BYTES = 1024 * 1024
MAX_BODY_LINES = 20_000
MAX_SIGNATURES = 3

_FORWARD_BANNER = "---------- Forwarded message ----------"
_PGP_MESSAGE = re.compile(r"\s*-----BEGIN PGP MESSAGE-----")
_PGP_SIGNED = re.compile(r"\s*-----BEGIN PGP SIGNED MESSAGE-----\s*(?:Hash: .*\s*)?")


def open_signatures(message: Message) -> None:
    """Puts in the place of each opaque S/MIME part what it holds."""
    for _ in range(MAX_SIGNATURES + 1):
        if message.get_content_type() == "multipart/encrypted":
            raise smime.encrypted()
        # A list or a gateway may have put a footer after the signed part.
        first = next(mime.leaves(message), message)
        if not smime.is_wrapped(first):
            return
        inner = smime.unwrapped(first)
        for header in ("Content-Type", "Content-Disposition", "Content-Transfer-Encoding"):
            del first[header]
        first["Content-Type"] = "multipart/mixed"
        first.set_payload([inner])
    raise Refusal("nested_too_deep", f"S/MIME signatures nest over {MAX_SIGNATURES} deep.", 413)


def body_of(message: Message, forwarded: bool) -> str:
    """With `forwarded`, an attached letter is read too."""
    body = _Body(forwarded).of(message)
    if len(body.splitlines()) > MAX_BODY_LINES:
        raise Refusal("body_too_large", f"The text is over {MAX_BODY_LINES:,} lines.", 413)
    if _PGP_MESSAGE.match(body):
        raise smime.encrypted()
    if signed := _PGP_SIGNED.match(body):
        words, _, signature = body[signed.end() :].partition("-----BEGIN PGP SIGNATURE-----")
        return words + signature.partition("-----END PGP SIGNATURE-----")[2]
    return body


def is_script(part: Message) -> bool:
    """Gmail refuses to send a `.js` file, so `.js.txt` counts too."""
    return mime.words(part.get_filename("")).lower().endswith((".js", ".js.txt"))


class _Body:
    def __init__(self, forwarded: bool) -> None:
        self._forwarded = forwarded
        self._size_bytes = {"text/plain": 0, "text/html": 0}

    def of(self, part: Message) -> str:
        kind = part.get_content_type()
        if kind == "message/rfc822":
            attached = map(self.of, _children(part)) if self._forwarded else ()
            return "".join(f"\n{_FORWARD_BANNER}\n{text}" for text in attached)
        if kind == "multipart/alternative":
            return self._best_of(list(_children(part)))
        if part.get_content_maintype() == "multipart":
            # A client splits the text around a picture, and a gateway adds a part of its own.
            texts = {" ".join(text.split()): text for text in map(self.of, _children(part))}
            return "\n".join(text for words, text in texts.items() if words)
        return self._read(part)[0]

    def _best_of(self, alternatives: list[Message]) -> str:
        """The plain text, unless it spells out what the HTML hides."""
        leaves = [leaf for each in alternatives for leaf in mime.leaves(each)]
        pages = [leaf for leaf in leaves if leaf.get_content_type() == "text/html"]
        others = (each for each in alternatives if not any(p in pages for p in mime.leaves(each)))
        plain = next((text for text in map(self.of, others) if text.strip()), "")
        if not plain:
            rich = (each for each in alternatives if any(p in pages for p in mime.leaves(each)))
            return next((text for text in map(self.of, rich) if text.strip()), "")
        # HTML that is too large to read does not spoil a plain text that is not.
        with suppress(Refusal):
            read = [self._read(page) for page in pages]
            shown, words = "\n".join(text for text, _ in read), squeezed(plain)
            hidden, seen = (
                [squeezed(each) for _, all in read for each in all[:100]],
                squeezed(shown),
            )
            if any(each in words and each not in seen for each in hidden):
                return shown
        return plain

    def _read(self, part: Message) -> tuple[str, list[str]]:
        """What the part shows, and what it hides."""
        kind = part.get_content_type()
        attached = part.get_content_disposition() == "attachment" or is_script(part)
        if attached or kind not in self._size_bytes:
            return "", []
        data = mime.content(part)
        self._size_bytes[kind] += len(data)
        if self._size_bytes[kind] > MAX_BODY_BYTES:
            raise Refusal("body_too_large", f"The text is over {MAX_BODY_BYTES >> 20} MiB.", 413)
        text = mime.decode(data, part.get_content_charset())
        hidden: list[str] = []
        if kind == "text/html":
            text, hidden = read_html(text)
        elif _parameter(part, "format") == "flowed":
            text = unflow(text, delete_space=_parameter(part, "delsp") == "yes")
        return mime.without_controls(text), hidden


def _children(part: Message) -> Iterator[Message]:
    children = part.get_payload() if part.is_multipart() else ()
    return (child for child in children if isinstance(child, Message))


def _parameter(part: Message, name: str) -> str:
    return collapse_rfc2231_value(part.get_param(name, "")).lower()
