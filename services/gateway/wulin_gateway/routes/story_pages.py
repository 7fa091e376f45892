"""`/story`, where a player starts, and the pictures that it and the letters show."""

from litestar import Response, Router, get
from litestar.params import FromPath
from markupsafe import Markup

from wulin_gateway.callers import Call, language
from wulin_gateway.pages.letters import PICTURES_PATH, letter_html, text_html
from wulin_gateway.pages.rendering import Page, render
from wulin_mail.lookups import current_world, stored_picture
from wulin_mail.settings import MailSettings
from wulin_runtime.service import Service
from wulin_schemas.inbox import HELLO_NAME
from wulin_schemas.problems import Refusal
from wulin_story.introduction import introduction


def router(service: Service) -> Router:
    domain = service.settings(MailSettings).domain

    @get("/story")
    async def story(request: Call) -> Page:
        world = await current_world(service.log)
        told = introduction(world, language(request), domain)
        hello: Markup | None = text_html(f"{HELLO_NAME}@{domain}")
        return render(
            request,
            "story.html",
            story=told,
            premise=letter_html(told.premise, told.pictures),
            text_html=text_html,
            domain=domain,
            hello=None if HELLO_NAME in world.characters else hello,
        )

    @get(f"{PICTURES_PATH}/{{id:str}}")
    async def picture(id: FromPath[str]) -> Response[bytes]:
        """The id is the picture's hash, which nobody has who was not shown it."""
        if (found := await stored_picture(service.log, id)) is None:
            raise Refusal("not_found", "There is no such picture.", 404)
        headers = {
            "Cache-Control": "public, max-age=31536000, immutable",
            "Content-Security-Policy": "default-src 'none'",
            "X-Content-Type-Options": "nosniff",
        }
        return Response(found.content, media_type=found.media_type, headers=headers)

    return Router("/", route_handlers=[story, picture], include_in_schema=False)
