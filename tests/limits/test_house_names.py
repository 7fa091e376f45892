import re

from tests.harness import OPERATOR_TOKEN
from tests.limits.owners import CODE, Owner, verdict
from wulin_arena import fighter
from wulin_eventlog.entities import Entities
from wulin_schemas.fighter import FIGHTER, ModerateFighter

OPERATOR = {"Authorization": f"Bearer {OPERATOR_TOKEN}"}


async def test_a_house_name_is_refused_and_an_older_namesake_is_marked(start, gateway, link):
    await start("arena-sim")
    await start("replay-store")
    http = await gateway()
    for form, code in (
        ({"name": " Bada\u043e  Elder "}, "bad_name"),
        ({"name": "少林长老"}, "bad_name"),
        ({"name": "Li", "agent": "h\u043euse"}, "bad_agent"),
    ):
        assert verdict(await http.post("/fighters", json=form)) == (422, code)

    owner = await Owner.at(http)

    async def rename(name):
        path = f"/operator/fighters/{owner.id}"
        return verdict(await http.patch(path, json={"name": name}, headers=OPERATOR))

    assert await rename("badao_elder") == (422, "bad_name")
    # The entity takes any name, as the whole server once did.
    renaming = ModerateFighter(fighter=owner.id, name="badao_elder")
    await Entities(link.log, FIGHTER, fighter).execute(owner.id, renaming)
    assert await rename("badao_elder") == (200, None)
    assert (await owner.submit(f"{CODE}\n// again")).is_success
    assert (await owner.call("POST", "/matches", {"opponent": "badao_elder"})).is_success

    for path in ("/matches", "/leaderboard"):
        page = (await http.get(http.base_url.join(path))).text
        marks = re.findall(r'(?i)(badao.elder)</bdi>\S* <span class="house[^>]*>([^<]*)', page)
        assert sorted(marks) == [("Badao Elder", "house"), ("badao_elder", "not the house")], path
