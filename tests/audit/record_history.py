"""Records one more history for CI to replay: `pytest tests/audit/record_history.py`.

Run it when an event type or version is added, or `engine.version` changes. It adds a folder to
`histories/`. The folders of released versions are never changed or removed.
"""

from datetime import UTC, datetime

import msgspec

from tests.audit import recorded
from tests.audit.live import events_of, export, planned_rounds, rated_round, settled
from tests.harness import eventually
from tests.story.every_event import cross_the_river
from tests.tournaments.every_event import hold_tournaments
from wulin_arena.rulebook import CURRENT
from wulin_eventlog.entities import Entities
from wulin_letters import delivery, inbox, postmaster
from wulin_paladin import playthrough
from wulin_runtime.vault import Vault
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.version import ENGINE_VERSION
from wulin_schemas import delivery as deliveries
from wulin_schemas import fighter as fighters
from wulin_schemas import player as players
from wulin_schemas import playthrough as plays
from wulin_schemas.audit import GetSealStatus
from wulin_schemas.ids import content_hash
from wulin_schemas.inbox import INBOX, ErasePlayer, Letter, PostLetter
from wulin_schemas.ladder import SetRegistration
from wulin_schemas.match import ScheduleChallenge
from wulin_schemas.paladin import Observation, Progress
from wulin_schemas.picture import PICTURE
from wulin_schemas.postmaster import POSTMASTER, PostmasterMailReceived
from wulin_schemas.tools import GiveItem, UnreadableCall
from wulin_schemas.views import GetLeaderboard
from wulin_schemas.world import WORLD, WORLD_ID, PublishWorld
from wulin_story import commands, picture, player, publication
from wulin_story.source.world import read_world

HASH = "0" * 64

WORLD_FILES = {
    "world.yaml": """
title: The Gate
premise: A keeper, a gate and a seal.
items:
  seal: {name: a jade seal, description: Cold.}
switches:
  shown: The keeper has seen the seal.
  beaten: The keeper has been beaten.
quests:
  gate:
    title: The Gate
    steps:
      show: {hint: Show the seal., done_when: shown}
endings:
  through: {title: Through, when: shown, text: The gate opens.}
""",
    "characters/keeper.md": """---
name: The Keeper
tools:
  - change_friendship
  - give_item seal when not shown
  - set_switch shown when has seal
  - take_item seal when shown
  - duel when not beaten
duel: {fighter: badao_novice, stand_in: chunyang_master, victory_sets: beaten}
---

You keep the gate.

## Duel won

Well fought.

## Duel lost

Try again.

## Says

- hears: lend
- does: give_item seal, change_friendship 2

Take it.

## Says

- hears: show
- does: set_switch shown, take_item seal

That is mine.

## Says

- hears: duel
- does: duel

Now.

## Says

Good day.
""",
}

CLUMSY = """
function onIdle(me, enemy, game) {
  console.log(game.frame);
  if (game.frame % 7 === 0) throw new Error("tripped");
  if (game.frame > 40) for (;;) {}
  me.cast(Math.random() < 0.5 ? "no_such_skill" : "sanhuan_taoyue");
  me.move("toward_enemy");
}
"""


async def test_record(link, start, key_file):
    world = Entities(link.log, WORLD, publication)
    await world.execute(
        WORLD_ID, publication.Publish(read_world(WORLD_FILES, HOUSE_FIGHTERS).world)
    )
    for name in ("vault", "replay-store", "arena-sim", "diagnostics", "mail-ingress"):
        await start(name, rate_limits=False, diagnose_ladder=True)
    storytellers = [await start("npc-agent"), await start("mail-egress")]
    await arena(link)
    await hold_tournaments(link)
    key_file.rotate()
    player_id = await story(link)
    await settled(link)
    for service in storytellers:
        await service.stop()
    await mishaps(link, player_id)
    await pictures(link)
    await paladin(link)
    await start("mail-egress")
    await cross_the_river(link, start)
    await link.bus.ask(ErasePlayer(player=player_id))

    folder = recorded.FOLDER / f"{len(recorded.folders()) + 1:03}"
    folder.mkdir(parents=True)
    (folder / "export.jsonl").write_bytes(await export(link, with_code=True))
    (folder / "key.txt").write_text((await link.bus.ask(GetSealStatus())).key + "\n")
    history = recorded.History(folder)
    board = await link.bus.ask(GetLeaderboard(offset=0, limit=100))
    for name, content in {
        "expected.json": {
            "engine": ENGINE_VERSION,
            "fingerprint": recorded.engine_fingerprint(),
            "digests": history.digests(),
            "leaderboard": board.fighters,
            "states": history.states(),
        },
        "shapes.json": recorded.shapes(),
    }.items():
        (folder / name).write_bytes(one_entry_a_line(content))


def one_entry_a_line(document):
    encode = msgspec.json.encode

    def part(value):
        if not isinstance(value, dict):
            return encode(value)
        return b"{\n%b\n}" % b",\n".join(
            b"%b:%b" % (encode(k), encode(v)) for k, v in value.items()
        )

    return b"{%b}\n" % b",\n".join(b"%b:%b" % (encode(k), part(v)) for k, v in document.items())


async def arena(link):
    ask = link.bus.ask
    await ask(
        fighters.RegisterFighter(
            fighter="li", name="李逍遙", sect="chunyang", agent="a test", token_hash=HASH
        )
    )
    await ask(fighters.SubmitCode(fighter="li", code=CLUMSY))
    await ask(fighters.ReplaceToken(fighter="li", token_hash="1" * 64, by_operator=True))
    await ask(fighters.ModerateFighter(fighter="li", name="Li", banned=True, reason="Rude."))
    await ask(fighters.ModerateFighter(fighter="li", banned=False))
    await ask(SetRegistration(open=False))
    await ask(SetRegistration(open=True))
    masters = [f"{sect}_master" for sect in CURRENT.sects]
    for challenger, opponent, ground in zip(["li", *masters], masters, CURRENT.maps, strict=False):
        await ask(
            ScheduleChallenge(
                match=f"on-{ground}", challenger=challenger, opponent=opponent, map=ground
            )
        )
    await rated_round(link)
    await settled(link)
    # A house of two keeps the history short.
    for house in HOUSE_FIGHTERS.keys() - {"badao_novice", "shaolin_novice"}:
        await ask(fighters.ModerateFighter(fighter=house, banned=True))
    await planned_rounds(link)


async def story(link):
    files = WORLD_FILES | {"world.yaml": WORLD_FILES["world.yaml"].replace("Cold.", "Warm.")}
    texts = ["Lend me the seal.", "A duel!", "I show you the seal.", *["Hello."] * 3]
    for number, text in enumerate(texts, 1):
        if number == 3:
            await link.bus.ask(PublishWorld(files=files))
        letter = PostLetter(
            address="li@example.com",
            character="keeper",
            letter=Letter(text=text),
            idempotency_key=str(number),
        )
        player_id = (await link.bus.ask(letter)).player
        await settled(link)
    await eventually(lambda: events_of(link, players.DuelSettled))
    return player_id


async def mishaps(link, player_id):
    """What needs a model, a bad relay or an operator, decided by the entities' own rules."""
    world = (await Entities(link.log, WORLD, publication).load(WORLD_ID)).world
    inboxes, story = Entities(link.log, INBOX, inbox), Entities(link.log, players.PLAYER, player)
    sealed, now = await Vault(link.bus).encrypt(player_id, ""), datetime.now(UTC)

    async def open_letter(fingerprint):
        letter = inbox.ReceiveLetter(
            character="keeper", fingerprint=fingerprint, proof="dkim", content=sealed
        )
        received = await inboxes.execute(player_id, letter)
        opened = players.LetterOpened(
            letter=received.state.letters,
            inbox_sequence=received.record.sequence,
            character="keeper",
            edition=2,
            has_script=False,
            received_at=now,
        )
        await story.execute(player_id, commands.OpenLetter(opened))
        return opened.letter

    letter = await open_letter("a")
    calls = (GiveItem(item="seal"), UnreadableCall(meant=None, reason="unknown_tool"))
    spent = {"letter": letter, "tokens": 100, "day": now.date()}
    gift = players.Gift(items=("seal",), friendship={"keeper": 50})
    for command in (
        commands.HoldLetter(
            players.LetterHeld(letter=letter, reason="model_unavailable", day=now.date())
        ),
        commands.RecordAnswer(
            players.AnswerRecorded(
                round=0, model="none", content=sealed, calls=calls, final=True, **spent
            ),
            world,
        ),
        commands.WriteReply(answers=letter, occasion="answer", content=sealed, thread=None),
        commands.Reset(),
        commands.Grant(players.GiftGranted(gift=gift, edition=2), world),
        commands.Block(True),
    ):
        await story.execute(player_id, command)
    await story.execute(
        player_id, commands.SetAside(players.LetterSetAside(letter=await open_letter("b")))
    )
    await story.execute(player_id, commands.Block(False))

    await inboxes.execute(
        player_id, inbox.Invite(character="keeper", fingerprint="c", now_s=0, thread=sealed)
    )
    await inboxes.execute(player_id, inbox.StopMail(fingerprint="d"))
    await Entities(link.log, POSTMASTER, postmaster).execute(
        player_id, PostmasterMailReceived(fingerprint="e", content=sealed)
    )
    await inboxes.execute("nobody", inbox.DropMail(reason="bounce"))
    for delivery_id, outcome in (
        (
            delivery.delivery_id(player_id, "invitation", 1),
            deliveries.LetterWithheld(player=player_id, reason="stopped"),
        ),
        ("refused", deliveries.SendingDeferred(player=player_id, smtp_code=451)),
        ("refused", deliveries.SendingFailed(player=player_id, reason="rejected", smtp_code=550)),
    ):
        await Entities(link.log, deliveries.DELIVERY, delivery).execute(
            delivery_id, delivery.RecordAttempt(outcome)
        )
    await inboxes.execute(player_id, inbox.ResumeMail())
    resend = delivery.Resend(player=player_id, written_at=1)
    for command in (resend, delivery.RecordAttempt(outcome)):
        await Entities(link.log, deliveries.DELIVERY, delivery).execute("refused", command)


async def pictures(link):
    content = b"GIF89a"
    await Entities(link.log, PICTURE, picture).execute(content_hash(content), content)


async def paladin(link):
    started = plays.PlaythroughStarted(
        seed=7,
        agent="a test",
        token_hash=HASH,
        data_hash=HASH,
        engine_hash=HASH,
        protocol=2,
        digest=HASH,
        game=plays.GameInfo(
            title={"en": "The Herb"},
            series="herb",
            variation=3,
            public=True,
            milestones=(plays.Milestone(name={"en": "The herb"}, goal="item:1", ending=True),),
        ),
        adventure="lamp",
        variation=3,
    )
    played = plays.CommandPlayed(
        number=1,
        command="save 1",
        status="done",
        reason="",
        detail="",
        digest=HASH,
        situation=HASH,
        clock_ms=900,
        scene=1,
        inputs="menu wait",
        changes=("saved",),
        loads=1,
        idempotency_hash=HASH,
        gained=(plays.ItemGained(1, "herb"),),
        battles=(plays.BattleFought(1, "won"),),
        saves=(plays.GameSaved(1, HASH),),
        dialog=plays.DialogHeard(1, HASH),
        walked=(plays.Walk(1, 43, 14, "sse"),),
        finished=True,
        checkpoint=plays.Checkpoint(number=1, part_hashes=(HASH,), after=1),
        observation=Observation(mode="finished", scene=1, position=(44, 16), actions=()),
        progress=Progress(score=1, of=1, reached=("The herb",), finished=True),
        floor_hash=HASH,
        picture_hash=HASH,
    )
    for command in (
        playthrough.Start(started, "one"),
        playthrough.RecordNote(plays.NoteWritten(note_hash=HASH), "one"),
        playthrough.RecordCommand(played, "one"),
        playthrough.Stop(),
    ):
        await Entities(link.log, plays.PLAYTHROUGH, playthrough).execute("run", command)
