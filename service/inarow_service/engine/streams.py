"""Carries an analysis from the thread that searches to the task that answers."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Generator
from contextlib import closing
from typing import Any

from inarow_core import Analysis

_MAX_UNREAD = 32
# An analysis of a large board has hundreds of candidates, so fewer of those are kept.
_MAX_UNREAD_CANDIDATES = 1024


class AnalysisStream:
    """The search never waits for the reader: one that falls far behind misses the oldest."""

    def __init__(self, moves: int) -> None:
        room = min(_MAX_UNREAD, _MAX_UNREAD_CANDIDATES // moves)
        self._loop = asyncio.get_running_loop()
        self._unread: deque[Analysis] = deque(maxlen=room)
        self._ready = asyncio.Event()

    def fill(self, analyses: Generator[Analysis, None, None], trial: bool) -> Analysis:
        """Returns the final analysis. A trial may be thrown away, so it wakes no reader."""
        self._unread.clear()
        with closing(analyses):
            for analysis in analyses:
                if analysis.final:
                    return analysis
                self._unread.append(analysis)
                if not trial:
                    self._loop.call_soon_threadsafe(self._ready.set)
        raise AssertionError("an analysis ends with a final one")

    async def read(self, filling: asyncio.Task[Any]) -> AsyncGenerator[Analysis]:
        """Yields each analysis but the final one, until the task that runs `fill` has ended."""
        filling.add_done_callback(lambda _: self._ready.set())
        while True:
            await self._ready.wait()
            self._ready.clear()
            if filling.cancelled():
                return
            if filling.done():
                filling.result()  # a refused search must not show what its trial found
            while self._unread:
                yield self._unread.popleft()
            if filling.done():
                return
