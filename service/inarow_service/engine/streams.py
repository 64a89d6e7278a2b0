"""Carries an analysis from the thread that searches to the task that answers."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator
from contextlib import closing
from typing import Any

from inarow_core import Analysis, Engine, Position, Stop

_KEPT = 32


class Deepenings:
    """The search never waits for the reader: one that falls far behind misses the oldest."""

    def __init__(self, engine: Engine, position: Position, depth: int | None) -> None:
        self._engine = engine
        self._position = position
        self._depth = depth
        self._loop = asyncio.get_running_loop()
        self._unread: deque[Analysis] = deque(maxlen=_KEPT)
        self._news = asyncio.Event()

    def search(self, time_limit: float, stop: Stop, trial: bool) -> Analysis:
        """Returns the final analysis. A trial may be thrown away, so it wakes no reader."""
        self._unread.clear()
        analyses = self._engine.analyze(
            self._position, depth=self._depth, time_limit=time_limit, stop=stop
        )
        with closing(analyses):
            for analysis in analyses:
                if analysis.final:
                    return analysis
                self._unread.append(analysis)
                if not trial:
                    self._loop.call_soon_threadsafe(self._news.set)
        raise AssertionError("an analysis ends with a final one")

    async def before_final(self, searching: asyncio.Task[Any]) -> AsyncGenerator[Analysis]:
        """Yields each deepening but the final one, until the task that runs `search` has ended."""
        searching.add_done_callback(lambda _: self._news.set())
        while True:
            await self._news.wait()
            self._news.clear()
            if searching.done():
                searching.result()
            while self._unread:
                yield self._unread.popleft()
            if searching.done():
                return
