"""Every error as an RFC 9457 problem with a stable `code`."""

import logging
from http import HTTPStatus
from typing import Any

import msgspec
from litestar import Request, Response
from litestar.exceptions import HTTPException

from wulin_eventlog.causes import current_cause
from wulin_gateway.callers import MAX_BODY_BYTES
from wulin_gateway.pages.rendering import error_page
from wulin_schemas.problems import Problem, Refusal

PROBLEM_JSON = "application/problem+json"

_FOR_PROGRAMS = ("/api/", "/mcp", "/readyz")
_BY_STATUS = {
    404: ("not_found", "There is nothing at this address. /api/v1 lists what there is."),
    405: ("method_not_allowed", "This address does not take this method."),
    413: ("body_too_large", f"A body may have {MAX_BODY_BYTES} bytes at most."),
}

logger = logging.getLogger(__name__)


class ProblemDetails(Problem, frozen=True, kw_only=True):
    title: str


def problem_response(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    problem, path = problem_of(error), request.scope["path"]
    if path.startswith(_FOR_PROGRAMS) or path == "/api":
        return respond(problem)
    return error_page(request, problem)


def respond(problem: Problem) -> Response[Any]:
    title = HTTPStatus(problem.status).phrase
    body = ProblemDetails(**msgspec.structs.asdict(problem), title=title)
    headers = {"WWW-Authenticate": "Bearer"} if problem.status == 401 else {}
    if problem.retry_after_s:
        headers["Retry-After"] = str(problem.retry_after_s)
    return Response(body, status_code=problem.status, media_type=PROBLEM_JSON, headers=headers)


def problem_of(error: Exception) -> Problem:
    if isinstance(error, Refusal):
        return error.problem
    if isinstance(error, HTTPException) and error.status_code < 500:
        code, detail = _BY_STATUS.get(error.status_code) or ("invalid_request", _causes(error))
        return Problem(code=code, detail=detail, status=error.status_code)
    logger.error("a request failed", exc_info=error)
    cause = current_cause.get()
    detail = f"Something broke. The server's log has it under {cause and cause.correlation}."
    return Problem(code="internal_error", detail=detail, status=500)


def _causes(error: HTTPException) -> str:
    found = error.extra if isinstance(error.extra, list) else []
    causes = [f"{each.get('key', 'body')}: {each['message']}" for each in found]
    if causes == ["data: 'data'"]:
        return "The body is empty."
    return "; ".join(causes)[:500] or error.detail
