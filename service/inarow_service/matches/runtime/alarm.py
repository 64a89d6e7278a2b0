"""A sleep that can be cut short."""

import asyncio


class Alarm:
    """For one sleeper. A ring while nobody sleeps ends the next sleep at once, so none is lost."""

    __slots__ = ("_rung", "_sleeping")

    def __init__(self) -> None:
        self._rung = False
        self._sleeping: asyncio.Future[None] | None = None

    def ring(self) -> None:
        self._rung = True
        self._wake()

    async def sleep(self, seconds: float) -> bool:
        """Whether it was rung."""
        if not self._rung:
            loop = asyncio.get_running_loop()
            self._sleeping = loop.create_future()
            timer = loop.call_later(seconds, self._wake)
            try:
                await self._sleeping
            finally:
                timer.cancel()
                self._sleeping = None
        rung, self._rung = self._rung, False
        return rung

    def _wake(self) -> None:
        if self._sleeping is not None and not self._sleeping.done():
            self._sleeping.set_result(None)
