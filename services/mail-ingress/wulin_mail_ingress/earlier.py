"""What went before a letter: the replies that it may quote or answer, and its writer's language."""

from collections.abc import Sequence

from wulin_letters.reading import quoted_reply
from wulin_mail.index import LetterIndex, Place
from wulin_runtime.vault import Vault
from wulin_schemas.delivery import Reply
from wulin_schemas.inbox import Letter, Thread
from wulin_story.language import language_of
from wulin_story.understanding import depends_on_earlier_letters, is_a_pick, understood

_LATEST_REPLIES = 4


class EarlierLetters:
    def __init__(self, index: LetterIndex, vault: Vault) -> None:
        self._index = index
        self._vault = vault

    async def replies_quoted_by(
        self, player: str, thread: Thread, characters: Sequence[str]
    ) -> list[Reply]:
        """The reply that the thread names, and the latest ones, since a relay may rename them.

        Words of a character who is not written to are news that the player passes on.
        """
        places = await self._index.replies_from(player, characters[0], _LATEST_REPLIES)
        return await self._opened([*places, *await self._named_by(player, thread)], characters)

    async def understand(
        self, player: str, character: str, letter: Letter, thread: Thread | None, body: str
    ) -> Letter:
        """With its language, and the choice that it picks. `body` is the mail with its quotes."""
        if not depends_on_earlier_letters(letter):
            return understood(letter)
        answered = None
        if is_a_pick(letter):
            answered = await self._answered(player, character, thread, body)
        return understood(letter, answered, await self._last_language(player))

    async def _answered(
        self, player: str, character: str, thread: Thread | None, body: str
    ) -> Reply | None:
        """A player may answer an older letter than the last, whose list has other numbers."""
        if named := await self._opened(await self._named_by(player, thread), [character]):
            return named[0]
        places = await self._index.replies_from(player, character, _LATEST_REPLIES)
        latest = await self._opened(places, [character])
        return quoted_reply(body, latest) or next(iter(latest), None)

    async def _last_language(self, player: str) -> str:
        for place in await self._index.newest_letters(player, 1):
            _, received = await self._index.letter_at(place)
            letter = await self._vault.decrypt(received.content, Letter)
            return letter.language or language_of(letter.text)
        return ""

    async def _named_by(self, player: str, thread: Thread | None) -> list[Place]:
        if thread is None or not thread.references:
            return []
        return await self._index.reply_mailed_as(player, thread.references[-1])

    async def _opened(self, places: Sequence[Place], characters: Sequence[str]) -> list[Reply]:
        events = [(await self._index.reply_at(place))[1] for place in dict.fromkeys(places)]
        return [
            await self._vault.decrypt(event.content, Reply)
            for event in events
            if event.character in characters
        ]
