"""`wulin rebuild`: fold every projection again."""

from wulin.local.system import DataOption, open_system
from wulin_runtime.rebuilding import rebuild_all
from wulin_schemas.problems import Refusal


async def command(*, data: DataOption = None) -> None:
    """Drop the projections of every replica and fold them again. The system may be stopped."""
    async with open_system(data, needs=["replay-store", "diagnostics"]) as link:
        async for progress in rebuild_all(link.nats):
            if progress.error:
                detail = f"{progress.projection} stopped after record {progress.position}: "
                raise Refusal("projection_stopped", detail + progress.error)
            if progress.done:
                print(f"{progress.projection}: folded again, up to record {progress.position}")
