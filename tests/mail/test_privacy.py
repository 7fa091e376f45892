import base64
from pathlib import Path

import pytest

from tests.harness import eventually, read_folder
from tests.mail.mail_tools import PLAYER, letter
from wulin_mail_egress.adapters.maildir import Maildir
from wulin_runtime.vault import Erased
from wulin_schemas.delivery import Correspondence, GetCorrespondence, LetterWithheld
from wulin_schemas.inbox import ErasePlayer
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.vault import ExportVault

SECRETS = [b"xiaoyao", b"Peachblossom", b"Moonflower", b"Dragonspring", b"Riverstone"]


def files_with(needles, folder):
    files = read_folder(folder).items()
    return {file for file, content in files if any(needle in content for needle in needles)}


@pytest.fixture
async def ingress(npc_agent, start, send):
    ingress = await start("mail-ingress")
    await send(letter("Peachblossom", subject="Moonflower", script="// Dragonspring"))
    return ingress


async def test_after_erasure_nothing_gives_the_player_back(
    npc_agent, ingress, start, send, link, tmp_path, caplog
):
    caplog.set_level("INFO")
    await start("mail-egress")
    await send(letter("Untouched", sender="other@example.com"))
    await npc_agent.answer("Riverstone")
    await npc_agent.answer("Kept", "other@example.com")
    await eventually(lambda: len(list(tmp_path.glob("outbox/new/*"))) == 2)
    (reply,) = files_with(SECRETS, tmp_path)
    reply.rename(tmp_path / "outbox" / "cur" / f"{reply.name}:2,S")
    player, (received,) = await npc_agent.player(), await npc_agent.letters()
    (key,) = (k.key for k in (await link.bus.ask(ExportVault())).keys if k.player == player)
    traces = [*SECRETS, key, base64.b64encode(key)]
    assert {file.parent.name for file in files_with(traces, tmp_path)} == {"cur", "vault"}

    await link.bus.ask(ErasePlayer(player=player))
    await link.bus.ask(ErasePlayer(player=player))

    assert files_with(traces, tmp_path) == set()
    assert not any(secret.decode() in caplog.text for secret in SECRETS)
    with pytest.raises(Erased):
        await npc_agent.vault.decrypt(received.script, str)
    assert await link.bus.ask(GetCorrespondence(address=PLAYER)) == Correspondence()
    assert await npc_agent.texts("other@example.com") == ["Untouched"]
    assert len(list(tmp_path.glob("outbox/new/*"))) == 1
    await send(letter("A new life"))
    assert await npc_agent.player() != player


async def test_an_erasure_completes_when_egress_comes_back(
    npc_agent, ingress, start, link, tmp_path
):
    egress = await start("mail-egress")
    await npc_agent.answer("Riverstone")
    await eventually(npc_agent.deliveries)
    await egress.stop()
    await npc_agent.answer("Never sent")
    player = await npc_agent.player()
    with pytest.raises(Unavailable, match="completes when it is back"):
        await link.bus.ask(ErasePlayer(player=player))
    await start("mail-egress")

    async def withheld():
        return LetterWithheld(player=player, reason="erased") in await npc_agent.deliveries()

    await eventually(withheld)
    await eventually(lambda: not list(tmp_path.glob("outbox/*/*")))


async def test_a_replica_that_was_away_clears_its_own_maildir(
    npc_agent, ingress, start, link, tmp_path
):
    egress = await start("mail-egress")
    await npc_agent.answer("Riverstone")
    await eventually(npc_agent.deliveries)
    await egress.stop()
    await start("mail-egress", outbox=tmp_path / "another")
    await link.bus.ask(ErasePlayer(player=await npc_agent.player()))
    assert list(tmp_path.glob("outbox/*/*"))
    await start("mail-egress")
    await eventually(lambda: not list(tmp_path.glob("outbox/*/*")))


async def test_an_erasure_completes_when_the_vault_comes_back(npc_agent, ingress, start, link):
    player = await npc_agent.player()
    await npc_agent.vault_service.stop()
    with pytest.raises(Unavailable):
        await link.bus.ask(ErasePlayer(player=player))
    await start("vault")

    async def forgotten():
        return await npc_agent.vault.find(PLAYER) is None

    await eventually(forgotten)


async def test_nobody_cannot_be_erased(ingress, link):
    with pytest.raises(Refusal, match="no such player"):
        await link.bus.ask(ErasePlayer(player="nobody"))


async def test_a_letter_that_a_mail_reader_renames_during_an_erasure_is_removed(
    tmp_path, monkeypatch
):
    outbox = Maildir(tmp_path)
    outbox.create()
    unread = tmp_path / "cur/1.000000.lin-reply-1.wulin:2,"
    unread.write_text("Riverstone")
    unlink = Path.unlink

    def unlink_too_late(file, **options):
        if unread.exists():
            unread.rename(f"{unread}S")
        unlink(file, **options)

    monkeypatch.setattr(Path, "unlink", unlink_too_late)
    await outbox.purge("lin")
    assert read_folder(tmp_path) == {}
