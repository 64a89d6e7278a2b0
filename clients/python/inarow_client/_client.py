"""The blocking client and the asyncio one."""

from collections.abc import Mapping
from typing import Self

import grpc

from inarow_client._calls import Calls
from inarow_client._connection import AsyncConnection, BlockingConnection
from inarow_client._methods import Async, Blocking
from inarow_client._player import AsyncPlayer, Player


class Client(Calls, Blocking):
    """A connection to an inarow server. Make one, and share it between threads.

    Times are in seconds. A call's `timeout` is its deadline, retries included; without one it waits
    as long as the server works on it. A failed call raises an InarowError.

    Args:
        address: A gRPC target: HOST:PORT, or unix:PATH. It is dialled at the first call.
        token: The server's bearer token, if it wants one.
        tls: True trusts the public authorities; grpc.ssl_channel_credentials() names your own.
        options: gRPC channel options, which override this client's.
    """

    def __init__(
        self,
        address: str = "127.0.0.1:50051",
        *,
        token: str | None = None,
        tls: bool | grpc.ChannelCredentials = False,
        options: Mapping[str, int | str] | None = None,
    ) -> None:
        self._connection = BlockingConnection(address, token, tls, options)

    def player(self, seat_token: str | None = None) -> Player:
        """Makes a player for hosted matches, with a new seat token or one kept from before."""
        return Player(self._connection, seat_token)

    def close(self) -> None:
        """Ends the connection and every call on it."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncClient(Calls, Async):
    """A Client for asyncio. Make it inside the event loop that will use it.

    Calls are awaited, and streams are read with `async for`. Cancelling a task cancels its call.
    """

    def __init__(
        self,
        address: str = "127.0.0.1:50051",
        *,
        token: str | None = None,
        tls: bool | grpc.ChannelCredentials = False,
        options: Mapping[str, int | str] | None = None,
    ) -> None:
        self._connection = AsyncConnection(address, token, tls, options)

    def player(self, seat_token: str | None = None) -> AsyncPlayer:
        """Makes a player for hosted matches, with a new seat token or one kept from before."""
        return AsyncPlayer(self._connection, seat_token)

    async def close(self) -> None:
        """Ends the connection and every call on it."""
        await self._connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
