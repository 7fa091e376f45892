import re

from wulin_gateway.ignored_parameters import MAX_WARNINGS
from wulin_schemas.views import MatchPage


async def test_every_route_names_a_parameter_that_it_ignored_and_no_other(arena, http):
    paths = (await http.get("/openapi.json")).json()["paths"]
    routes = [(path, *each) for path, item in paths.items() for each in item.items()]
    assert len(routes) > 30
    for path, method, operation in routes:
        known = [each["name"] for each in operation.get("parameters", []) if each["in"] == "query"]
        # No route takes this value, so none waits for a service that is not here.
        query = dict.fromkeys([*known, "lang", "colour"], "?")
        address = http.base_url.join(re.sub(r"\{\w+\}", "0", path))
        reply = await http.request(method, address, params=query)
        [warning] = reply.headers.get_list("Wulin-Warning")
        takes = ", ".join(sorted({*known, "lang"}))
        assert warning == f"The query parameter `colour` was ignored. This route takes: {takes}."
        if re.match(r"application/(problem\+)?json", reply.headers["content-type"]):
            expected = {"code": "unknown_parameter", "parameter": "colour", "detail": warning}
            assert reply.json()["warnings"] == [expected], path


async def test_the_answer_stands_and_the_client_passes_the_warning_on(me, http, caplog):
    await me.submit("function onIdle() {}")
    await me.challenge("badao_novice")
    assert "warnings" not in (await http.get("/matches?limit=1&lang=ja")).json()
    for query, codes in {
        "figther=nobody": ["unknown_parameter"],
        "limit=1&limit=2": ["repeated_parameter"],
        "&".join(f"a%0D%0A%1B令{'x' * n}" for n in range(99)): ["unknown_parameter"] * MAX_WARNINGS,
    }.items():
        reply = (await http.get(f"/matches?{query}")).json()
        assert reply["matches"][0]["a"]["id"] == me.id
        assert [warning["code"] for warning in reply["warnings"]] == codes
    assert reply["warnings"][0]["parameter"] == "a%0D%0A%1B%E4%BB%A4"

    assert (await me.call("GET", "/matches", MatchPage, query={"figther": "nobody"})).matches
    [said] = [record.message for record in caplog.records if record.name == "wulin_client.server"]
    assert "`figther` was ignored. This route takes: before, fighter," in said
