"""A thread for bulk work that is no search, so that it delays neither searches nor small calls."""

import asyncio
from collections.abc import Callable

from inarow_service.api.errors import QueueFullError
from inarow_service.engine.scheduling.pool import Job, Pool, Result

_BACKLOG = 32
_RETRY_AFTER = 0.1


class Batches:
    def __init__(self) -> None:
        self._pool = Pool("batch", 1, _BACKLOG)

    async def run(self, work: Callable[[], Result], *, admitted: bool = False) -> Result:
        """`admitted` is for the last step of a call, which it would be a waste to refuse."""
        if not (admitted or self._pool.has_room):
            raise QueueFullError("batch", _RETRY_AFTER)
        job = Job(work)
        self._pool.submit(job, urgent=admitted)
        try:
            return await job.done
        except asyncio.CancelledError:
            self._pool.withdraw(job)
            raise

    def close(self) -> None:
        self._pool.close()
