"""Finds the pictures that a world's texts show."""

import re
from collections.abc import Mapping

from wulin_schemas.picture import PICTURES_FOLDER
from wulin_schemas.world import WORLD_FILE, Finding
from wulin_story.picture import IMAGE, MAX_PICTURES, pictures_in
from wulin_story.source.findings import Place, advice

# Where a writer meant a picture: in Markdown, as in a wiki, or in HTML.
_STARTS = re.compile(r"!\[(?:\[|(?=.{0,500}?\]\())|<img\b", re.I | re.S)


def read_pictures(files: Mapping[str, str], findings: list[Finding]) -> dict[str, str]:
    """Each picture's hash, by its path. Among `files`, that hash stands for the picture."""
    pictures = {path: files[path] for path in files if path.startswith(f"{PICTURES_FOLDER}/")}
    if len(pictures) > MAX_PICTURES:
        Place(findings, WORLD_FILE).mistake(f"a world has at most {MAX_PICTURES} pictures")
    for path, digest in pictures.items():
        if not re.fullmatch("[0-9a-f]{64}", digest):
            Place(findings, path).mistake("a picture is given by its SHA-256, in hex")
    for path in (path for path in files if path.endswith((".md", ".yaml"))):
        for start in (found.start() for found in _STARTS.finditer(files[path])):
            place = Place(findings, path, files[path].count("\n", 0, start) + 1)
            if not (image := IMAGE.match(files[path], start)):
                place.warn(
                    f"this shows no picture: write '![What it shows]({PICTURES_FOLDER}/map.png)', "
                    "with no other brackets in the description or the file's name"
                )
                continue
            shown = next(iter(pictures_in(image[0])), image["path"])
            if shown not in pictures:
                place.warn(
                    f"'{shown[:60]}' is no PNG, JPEG or GIF in {PICTURES_FOLDER}/, so only its "
                    f"description is shown; {advice(shown, pictures)}"
                )
            elif not image["alt"].strip():
                place.mistake("describe the picture between [ and ], for those who cannot see it")
    return pictures
