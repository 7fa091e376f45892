from examples import herald
from tests.harness import eventually


async def test_the_herald_announces_and_counts_the_first_match(start, link, capsys):
    await start("arena-sim")
    await start("herald", herald.wire)
    assert "ended by" in await eventually(lambda: capsys.readouterr().out)
    assert await link.bus.ask(herald.CountMatches()) == 1
