"""The agent's guide as Markdown and as a page, and the file that points a model to it."""

from functools import cache

from litestar import Response, Router, get

from wulin_gateway.callers import Call, language
from wulin_gateway.guide import agent_guide, llms_txt
from wulin_gateway.pages.prose import as_html
from wulin_gateway.pages.rendering import Page, render
from wulin_gateway.settings import Settings
from wulin_names import LANGUAGES
from wulin_runtime.service import Service


def router(service: Service) -> Router:
    base_url = service.settings(Settings).public_url
    # Filled in now, so that a placeholder with nothing behind it stops the start.
    guides = {tag: agent_guide(tag, base_url) for tag in LANGUAGES}
    readable = cache(as_html)
    pointer = llms_txt(base_url)

    @get("/docs/agent.md")
    async def guide(request: Call) -> Response[str]:
        # Firefox downloads text/markdown, where a person who follows a link means to read it.
        browser = "text/html" in request.headers.get("accept", "")
        return Response(
            guides[language(request)],
            media_type="text/plain" if browser else "text/markdown",
            headers={"Vary": "Accept, Accept-Language"},
        )

    @get("/guide")
    async def page(request: Call) -> Page:
        return render(request, "guide.html", guide=readable(guides[language(request)]))

    @get("/llms.txt", media_type="text/plain")
    async def llms() -> str:
        return pointer

    return Router("/", route_handlers=[guide, page, llms], include_in_schema=False)
