import tarfile
import tomllib
import zipfile
from pathlib import Path

from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from tests.harness import ROOT


def test_a_wheel_built_from_the_sdist_has_every_file_of_every_package(tmp_path):
    [sdist] = SdistBuilder(str(ROOT)).build(directory=str(tmp_path))
    with tarfile.open(sdist) as archive:
        archive.extractall(tmp_path / "unpacked")
    [source] = (tmp_path / "unpacked").iterdir()
    [wheel] = WheelBuilder(str(source)).build(directory=str(tmp_path))

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = [
        ROOT / path for path in project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    ]
    files = {
        file.relative_to(package.parent)
        for package in packages
        for file in package.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    shipped = set(map(Path, zipfile.ZipFile(wheel).namelist()))
    assert files <= shipped
    assert any(file.match("wulin_pal_engine/bridge/*.c") for file in shipped)
