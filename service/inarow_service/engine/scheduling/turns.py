"""Shares the event loop among callers.

A port hands calls over in the order they came, so a caller with hundreds in flight would put
hundreds ahead of everybody else's. While several callers are active, calls are therefore served a
little more slowly than they are taken in, until the port has none left. The backlog then waits
here, where the order is ours to choose. A lone caller skips all this.
"""

import asyncio
from time import monotonic
from typing import NamedTuple

from inarow_service.api.call import Caller
from inarow_service.engine.scheduling.fair_queue import FairQueue

# How long a caller counts as active after a call.
_ACTIVE_SECONDS = 5.0
# Calls served for each that arrives, and each time that the port is found to be empty.
_TURNS_AN_ARRIVAL = 0.75
_TURNS_A_LULL = 2
# It is taken to be empty after this long, and this many rounds of the loop, with no arrival.
# The time runs from the round by which the calls last let in have been served.
_LULL_SECONDS = 0.0003
_LULL_ROUNDS = 6
_SERVING_ROUNDS = 2
_IDLE_SECONDS = 0.005
# Past either of these, a call is served for each that arrives. None is refused.
_MAX_CALLS = 4096
_MAX_BYTES = 16 << 20


class _Waiter(NamedTuple):
    caller: Caller
    size: int
    turn: asyncio.Future[None]


class Turns:
    def __init__(self) -> None:
        self._queue = FairQueue[_Waiter]()
        self._bytes = 0
        self._last_caller: Caller | None = None
        self._last_call = self._contested_until = 0.0
        self._credit = 0.0
        self._quiet_since, self._quiet_rounds = 0.0, 0
        self._is_watching = False

    def must_wait(self, caller: Caller) -> bool:
        """Notes a call's arrival."""
        now = monotonic()
        if caller != self._last_caller:
            self._last_caller = caller
            self._contested_until = self._last_call + _ACTIVE_SECONDS
        gap, self._last_call = now - self._last_call, now
        if now >= self._contested_until:
            return False
        self._credit += _TURNS_AN_ARRIVAL
        self._quiet_rounds = 0
        if self._queue.waiting:
            return True
        # Nobody watched this gap, and the calls before it may have filled it, so it must be long.
        if gap > _IDLE_SECONDS:
            self._credit = _TURNS_A_LULL
        if self._credit < 1:
            return True
        self._credit -= 1
        return False

    def wait(self, caller: Caller, size: int) -> asyncio.Future[None]:
        loop = asyncio.get_running_loop()
        waiter = _Waiter(caller, size, loop.create_future())
        self._queue.push(waiter)
        self._bytes += size
        while self._queue.waiting > _MAX_CALLS or self._bytes > _MAX_BYTES:
            self._serve_next()
        self._spend_credit()
        if self._queue.waiting and not self._is_watching:
            self._is_watching = True
            loop.call_soon(self._watch_for_a_lull, loop)
        return waiter.turn

    def _watch_for_a_lull(self, loop: asyncio.AbstractEventLoop) -> None:
        """Runs in every round of the loop, whose timers are too coarse for this."""
        self._quiet_rounds += 1
        if self._quiet_rounds == _SERVING_ROUNDS:
            self._quiet_since = monotonic()
        elif self._quiet_rounds > _LULL_ROUNDS and monotonic() - self._quiet_since > _LULL_SECONDS:
            self._quiet_rounds = 0
            self._credit = _TURNS_A_LULL
            self._spend_credit()
        self._is_watching = bool(self._queue.waiting)
        if self._is_watching:
            loop.call_soon(self._watch_for_a_lull, loop)

    def _spend_credit(self) -> None:
        while self._credit >= 1 and self._queue.waiting:
            self._credit -= 1
            self._serve_next()

    def _serve_next(self) -> None:
        if (waiter := self._queue.pop(1)) is not None:
            self._queue.finish(waiter, 1)
            self._bytes -= waiter.size
            if not waiter.turn.cancelled():
                waiter.turn.set_result(None)
