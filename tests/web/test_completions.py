import re

from wulin_arena.rulebook import CURRENT
from wulin_gateway.pages.bot_api import bot_api
from wulin_sandbox.starter import type_declarations


def shapes(shape):
    yield shape
    for inner in (shape.item, *(member.value for member in shape.members.values())):
        if inner:
            yield from shapes(inner)


def test_every_declaration_is_offered_and_every_type_is_understood():
    api = bot_api("badao")
    bodies = re.findall(r"interface (\w+).*?\n(.*?)\n\}", type_declarations(), re.DOTALL)
    assert api.interfaces.keys() == dict(bodies).keys()
    for name, body in bodies:
        declared = re.findall(r"^  (?:readonly )?(\w+)", body, re.MULTILINE)
        assert set(declared) <= api.interfaces[name].keys()

    members = [each for table in (api.globals, *api.interfaces.values()) for each in table.values()]
    types = {shape.type for member in members for shape in shapes(member.value)}
    assert types - api.interfaces.keys() <= {None, "number", "string", "boolean", "void"}


def test_a_fighter_is_offered_its_own_skills_and_its_enemy_has_any():
    interfaces = bot_api("badao").interfaces
    own = [skill.key for skill in CURRENT.sect("badao").skills]
    assert interfaces["Me"]["cast"].argument.strings == own
    assert list(interfaces["Me"]["skills"].value.members) == own
    assert {"lie_shi", "sanhuan_taoyue"} <= interfaces["Enemy"]["skills"].value.members.keys()
