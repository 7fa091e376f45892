"""How any part of Wulin says no."""

import msgspec


class Problem(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A refusal as data. `code` is a stable key; `detail` is for people and may change."""

    code: str
    detail: str
    status: int
    line: int | None = None
    retry_after_s: int | None = None


class Refusal(Exception):
    """A request that will not be carried out. `status` is what it means in HTTP."""

    def __init__(
        self,
        code: str,
        detail: str,
        status: int = 422,
        line: int | None = None,
        retry_after_s: int | None = None,
    ) -> None:
        super().__init__(code, detail, status, line, retry_after_s)
        self.code = code
        self.problem = Problem(
            code=code, detail=detail, status=status, line=line, retry_after_s=retry_after_s
        )

    def __str__(self) -> str:
        return self.problem.detail

    @staticmethod
    def of(problem: Problem) -> "Refusal":
        kind = Unavailable if problem.status == 503 else Refusal
        return kind(**msgspec.structs.asdict(problem))


class Unavailable(Refusal):
    """Something that we depend on is away. The same request may succeed later."""

    def __init__(
        self,
        code: str,
        detail: str,
        status: int = 503,
        line: int | None = None,
        retry_after_s: int | None = 2,
    ) -> None:
        super().__init__(code, detail, status, line, retry_after_s)
