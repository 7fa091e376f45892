"""`wulin rematch`: one of your matches on a server, played again with a draft."""

from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from wulin.client import DEFAULT_SERVER, Client
from wulin.fighting.diagnosis_report import DiagnosisReport, plain
from wulin.fighting.json_report import show_result
from wulin.fighting.review_report import show_review
from wulin.fighting.sending import blaming_file, require_token
from wulin.options import Flag, JsonOption, ServerOption, TokenOption
from wulin.outputs import REPLAY_PAGE, Output
from wulin.printing import say
from wulin_names import DEFAULT_LANGUAGE, names
from wulin_sandbox.entrants import Entrant
from wulin_sandbox.source import read_code
from wulin_schemas.rematch import Rematch
from wulin_text import rematch as words


async def command(
    match: str,
    file: Path,
    /,
    *,
    token: TokenOption = "",
    server: ServerOption = DEFAULT_SERVER,
    json: JsonOption = False,
    log: Flag = False,
    html: Path | None = None,
) -> None:
    """Play one of your matches again with a draft, and say where the two first part.

    The seed, map, side and opponent's version are the same. The server plays it and keeps nothing.

    Parameters
    ----------
    match
        The match's id, or the address of its page.
    file
        The draft's JavaScript.
    log
        Also tell the new match as a battle log.
    html
        Write the new match to this file, as a replay that opens in a browser.
    """
    require_token(token)
    code = read_code(file)
    page = Output(html, REPLAY_PAGE) if html else None
    match_id = PurePosixPath(urlsplit(match.strip()).path).name
    async with Client(server, token) as wulin:
        with blaming_file(file):
            rematch = await wulin.rematch(match_id, code, replay=page is not None)
        if page:
            original = await wulin.match(match_id)
            opponent = original.b if rematch.you == "a" else original.a
            page.write_text(_page(rematch, file.name, opponent.name))
    draft = Entrant(str(file), rematch.sect, code)
    if json:
        show_result(rematch)
    else:
        _show(rematch, draft, log)


def _show(rematch: Rematch, draft: Entrant, log: bool) -> None:
    if log:
        say(rematch.battle_log)
    report = DiagnosisReport(names(DEFAULT_LANGUAGE))
    details = map(plain, words.details(rematch))
    report.console.print(plain(words.headline(rematch), "bold"), *details, sep="\n")
    own = rematch.diagnostics.a if rematch.you == "a" else rematch.diagnostics.b
    report.show(f"{draft.label} ({rematch.you})", None, draft, own)
    labels = {side: draft.label if side == rematch.you else rematch.opponent for side in "ab"}
    show_review(report.console, rematch.review, labels)


def _page(rematch: Rematch, draft: str, opponent: str) -> str:
    from wulin_viewer.offline import offline_page  # slow to import, and seldom wanted

    assert rematch.replay
    return offline_page(
        rematch.replay,
        fighters=(draft, opponent) if rematch.you == "a" else (opponent, draft),
        diagnoses=(rematch.diagnostics.a, rematch.diagnostics.b),
        language=DEFAULT_LANGUAGE,
        review=rematch.review,
    )
