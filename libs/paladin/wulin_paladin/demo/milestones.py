"""The file beside each adventure's data that gives its title and its milestones."""

from collections.abc import Mapping

from wulin_paladin.demo import story
from wulin_paladin.demo.lamp.art.archives import Look
from wulin_paladin.demo.lamp.cast import team
from wulin_paladin.demo.lamp.generator import Variation

_LANGUAGES = ("en", "ja", "zh-Hant", "zh-Hans")


def of_jade() -> dict[str, bytes]:
    return _file(
        "The Jade of Bamboo Creek|竹渓の古玉|竹溪古玉|竹溪古玉",
        "",
        {
            "The flower|目覚めの花|醒神花|醒神花": f"item = {story.FLOWER}",
            "The grove|竹林|竹林|竹林": "scene = 2",
            "The cave|洞窟|山洞|山洞": "scene = 3",
            "The ogre|山の鬼|山魈|山魈": f"battle = {story.OGRE_ALONE}",
            # Its script has no closing credits.
            "The jade|古玉|古玉|古玉": f"item = {story.JADE}\nending = true",
        },
    )


def of_lamp(lamp: Variation, variation: int) -> dict[str, bytes]:
    item = {key: f"item = {number}" for key, number in lamp.cast.items.items()}
    return _file(
        "The Lamp of Mist Ferry|霧の渡しの灯|霧渡燈|雾渡灯",
        f'series = "lamp"\nvariation = {variation}\n',
        {
            "The oar|櫂|船槳|船桨": item["oar"],
            "The mallet|撞木|鐘槌|钟槌": item["mallet"],
            "The medicine|解毒薬|解藥|解药": item["medicine"],
            "The key|鍵|鑰匙|钥匙": item["key"],
            "The sun mirror|日の鏡|日鏡|日镜": item["sun"],
            "The moon mirror|月の鏡|月鏡|月镜": item["moon"],
            "The cave|霧の洞窟|沉霧洞|沉雾洞": f"scene = {lamp.scenes['lair']}",
            "The serpent|蛟|蛟|蛟": f"battle = {team(Look.SERPENT)}",
        },
    )


def _file(title: str, series: str, milestones: Mapping[str, str]) -> dict[str, bytes]:
    text = f"title = {_translated(title)}\n{series}public = true\n"
    for name, condition in milestones.items():
        text += f"\n[[milestone]]\nname = {_translated(name)}\n{condition}\n"
    return {"wulin.toml": text.encode()}


def _translated(names: str) -> str:
    pairs = zip(_LANGUAGES, names.split("|"), strict=True)
    return "{ " + ", ".join(f'{language} = "{name}"' for language, name in pairs) + " }"
