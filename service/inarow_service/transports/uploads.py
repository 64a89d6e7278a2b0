"""Limits how many requests one gRPC connection uploads at a time.

HTTP/2 interleaves its streams, so hundreds of large requests would all be held until the last was
complete, and then be copied in one round of the loop. A request that is not yet asked for stays
with its client, but for a small window.
"""

import asyncio
from collections import deque
from contextlib import suppress

WINDOW_BYTES = 32 * 1024
# How many at a time. The second holds after a request that did not fit its window.
_SMALL_UPLOADS, _LARGE_UPLOADS = 16, 1
# Copying a huge request holds the GIL, so those that queue on one connection get this rate.
_HUGE_BYTES, _BYTES_A_SECOND = 1 << 20, 32 << 20
# Uploads that go this long with none ending are no longer counted, and twice as many others
# begin. Otherwise a few that never end would block all the clients behind a proxy.
_STALL_SECONDS = 2.0


class _Connection:
    __slots__ = ("limit", "stall", "under_way", "waiting")

    def __init__(self) -> None:
        self.limit = _SMALL_UPLOADS
        self.under_way: set[object] = set()
        self.waiting: deque[tuple[object, asyncio.Future[None]]] = deque()
        self.stall: asyncio.TimerHandle | None = None


class Uploads:
    def __init__(self) -> None:
        self._connections: dict[str, _Connection] = {}

    def begin(self, peer: str, call: object) -> asyncio.Future[None] | None:
        """What the call must wait for, if anything. `end` must follow, whatever happens."""
        if (connection := self._connections.get(peer)) is None:
            connection = self._connections[peer] = _Connection()
        if not connection.waiting and len(connection.under_way) < connection.limit:
            connection.under_way.add(call)
            return None
        turn = asyncio.get_running_loop().create_future()
        connection.waiting.append((call, turn))
        if connection.stall is None:
            self._admit(peer, connection)
        return turn

    def end(self, peer: str, call: object, size: int | None) -> None:
        """`size` is None if no request came."""
        connection = self._connections.get(peer)
        if connection is not None and call in connection.under_way:
            connection.under_way.remove(call)
            if size is not None:
                connection.limit = _SMALL_UPLOADS if size < WINDOW_BYTES else _LARGE_UPLOADS
            if size is not None and size > _HUGE_BYTES and connection.waiting:
                # The pause stands in for the upload, until the request has been dealt with.
                connection.under_way.add(pause := object())
                loop = asyncio.get_running_loop()
                loop.call_later(size / _BYTES_A_SECOND, self.end, peer, pause, None)
            self._admit(peer, connection)

    def _admit(self, peer: str, connection: _Connection) -> None:
        while connection.waiting and len(connection.under_way) < connection.limit:
            call, turn = connection.waiting.popleft()
            with suppress(asyncio.InvalidStateError):  # its caller has left
                turn.set_result(None)
                connection.under_way.add(call)
        if connection.stall is not None:
            connection.stall.cancel()
            connection.stall = None
        if connection.waiting:
            loop = asyncio.get_running_loop()
            connection.stall = loop.call_later(_STALL_SECONDS, self._pass_stalled, peer, connection)
        elif not connection.under_way:
            del self._connections[peer]

    def _pass_stalled(self, peer: str, connection: _Connection) -> None:
        connection.under_way.clear()
        connection.limit *= 2
        self._admit(peer, connection)
