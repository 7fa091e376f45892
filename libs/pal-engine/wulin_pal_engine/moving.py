"""Moving a game from one engine to another, through a file that the bridge writes and reads."""

from wulin_pal_engine.engine import Engine, EngineLost
from wulin_paladin import wire
from wulin_paladin.checkpoints import Moment
from wulin_paladin.game import Game, ask

IMAGE_FILE = "checkpoint.bin"


async def take_image(engine: Engine) -> bytes | None:
    """None if the bridge could not write it."""
    path = engine.folder / IMAGE_FILE
    path.unlink(missing_ok=True)
    await engine.ask("checkpoint")
    return path.read_bytes() if path.exists() else None


async def start_from(engine: Engine, moment: Moment) -> Game | None:
    """For an engine at its title. None unless its tables and clock are then the moment's."""
    (engine.folder / IMAGE_FILE).write_bytes(moment.image)
    for slot, save in moment.saves.items():
        (engine.folder / f"{slot}.rpg").write_bytes(save)
    try:
        state = await engine.ask("restore")
    except EngineLost:  # the image is of another build of the bridge
        return None
    if not (isinstance(state, wire.State) and state.wait == "world"):
        return None
    if (await engine.run(ask("digest", wire.Digest))).digest != moment.digest:
        return None
    game = Game(state)
    game.saved_slots = set(moment.saves)
    game.passages = {passage.key: passage for passage in moment.passages}
    game.transcript.lines = [line for entry in moment.memory.entries for line in entry.dialog]
    game.begin_command()
    return game
