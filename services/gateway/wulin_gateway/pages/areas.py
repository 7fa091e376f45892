"""The areas of the site. The home page and every page's header lead to each of them."""

AREAS = {
    "arena": ("/matches", "/leaderboard", "/register", "/guide", "/fighters", "/replays"),
    "story": ("/story", "/post-office"),
    "playthroughs": ("/playthroughs",),
    "tournaments": ("/tournaments",),
    "proof": ("/proof",),
}
"""How the addresses of each area begin. It opens at the first, and lists those that are a page."""


def area_of(path: str) -> str | None:
    start = "/".join(path.split("/")[:2])
    return next((key for key, starts in AREAS.items() if start in starts), None)
