"""The webhook: an authenticated POST of one raw message, with its envelope in headers."""

import hmac
import logging
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

import msgspec
from litestar import Litestar, Request, Response, post
from litestar.exceptions import HTTPException

from wulin_letters.mime import MAX_MAIL_BYTES
from wulin_mail_ingress.sorting import MAX_RECIPIENTS, Sorter
from wulin_schemas.problems import Problem, Refusal

logger = logging.getLogger(__name__)


def webhook(sorter: Sorter, token: str) -> Litestar:
    @post("/mail", status_code=202, request_max_body_size=MAX_MAIL_BYTES)
    async def take_mail(request: Request[Any, Any, Any]) -> dict[str, bool]:
        scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(offered.encode(), token.encode()):
            code = "bad_token" if offered else "no_token"
            raise Refusal(code, "Send `Authorization: Bearer` with the token.", 401)
        if request.content_type[0].lower() != "message/rfc822":
            raise Refusal("wrong_content_type", "Send the raw mail as message/rfc822.", 415)
        listed = request.headers.get("Envelope-To", "").split(",")
        recipients = [unquote(address.strip()) for address in listed if address.strip()]
        if not 1 <= len(recipients) <= MAX_RECIPIENTS:
            detail = f"Name 1 to {MAX_RECIPIENTS} recipients in the Envelope-To header."
            raise Refusal("bad_envelope", detail, 400)
        null_sender = unquote(request.headers.get("Envelope-From", "unknown")) in ("", "<>")
        await sorter.take(await request.body(), recipients, null_sender)
        return {"logged": True}

    return Litestar(
        [take_mail],
        exception_handlers={Exception: _problem_response, HTTPException: _problem_response},
        openapi_config=None,
        logging_config=None,
    )


def _problem_response(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    problem = _problem(error)
    return Response(
        msgspec.json.encode(problem),
        status_code=problem.status,
        media_type="application/problem+json",
        headers={"Retry-After": str(problem.retry_after_s)} if problem.retry_after_s else {},
    )


def _problem(error: Exception) -> Problem:
    if isinstance(error, Refusal):
        return error.problem
    if isinstance(error, HTTPException):
        status = HTTPStatus(error.status_code)
        if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            detail = f"The mail is over {MAX_MAIL_BYTES >> 20} MiB."
            return Problem(code="mail_too_large", detail=detail, status=status)
        # Never 404, which tells the caller to bounce the letter.
        return Problem(code="bad_request", detail="POST the mail to /mail.", status=400)
    logger.error("a posted letter failed with %s", type(error).__name__, exc_info=error)
    return Problem(code="internal_error", detail="Something broke. Try again later.", status=500)
