"""The two ways to run an Exchange: blocking, and on asyncio."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Generator, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import grpc

from inarow.v1.engine_pb2_grpc import EngineServiceStub
from inarow.v1.match_pb2_grpc import MatchServiceStub
from inarow_client._channel import bearer_metadata, channel_credentials, channel_options
from inarow_client._errors import InarowError, typed_errors
from inarow_client._exchange import Exchange, Result


class Connection:
    """A channel and the calls on it. `library` is the module that makes it: grpc or grpc.aio."""

    library: Any

    def __init__(
        self,
        address: str,
        token: str | None,
        tls: bool | grpc.ChannelCredentials,
        options: Mapping[str, int | str] | None,
    ) -> None:
        if address.startswith(("http://", "https://")):
            raise ValueError(f"{address!r} is a URL: give the gRPC address, as HOST:PORT")
        self._metadata = bearer_metadata(token)
        credentials = channel_credentials(tls)
        settings = channel_options(address, options)
        self._channel = (
            self.library.secure_channel(address, credentials, settings)
            if credentials
            else self.library.insecure_channel(address, settings)
        )
        self._methods = vars(EngineServiceStub(self._channel)) | vars(
            MatchServiceStub(self._channel)
        )
        self._closed = threading.Event()

    def _start(self, exchange: Exchange[Result]) -> Any:  # noqa: ANN401
        if self._closed.is_set():
            raise _closed_error()
        send = self._methods[exchange.method]
        return send(exchange.request, timeout=exchange.time_left(), metadata=self._metadata)


class BlockingConnection(Connection):
    library = grpc

    def unary(self, exchange: Exchange[Result]) -> Result:
        with typed_errors():
            return exchange.results(self._start(exchange))[0]

    def stream(self, exchange: Exchange[Result]) -> Generator[Result, None, None]:
        while True:
            call = self._start(exchange)
            try:
                with typed_errors():
                    for response in call:
                        yield from exchange.results(response)
                return
            except InarowError as error:
                if (pause := exchange.pause_after(error)) is None:
                    raise
            finally:
                call.cancel()
            self._closed.wait(pause)

    def close(self) -> None:
        self._closed.set()
        self._channel.close()


class AsyncConnection(Connection):
    library = grpc.aio

    async def unary(self, exchange: Exchange[Result]) -> Result:
        with typed_errors(), self._closing_as_error():
            return exchange.results(await self._start(exchange))[0]

    async def stream(self, exchange: Exchange[Result]) -> AsyncGenerator[Result, None]:
        while True:
            call = self._start(exchange)
            try:
                with typed_errors(), self._closing_as_error():
                    async for response in call:
                        for result in exchange.results(response):
                            yield result
                return
            except InarowError as error:
                if (pause := exchange.pause_after(error)) is None:
                    raise
            finally:
                call.cancel()
            await asyncio.sleep(pause)

    async def close(self) -> None:
        self._closed.set()
        await self._channel.close()

    @contextmanager
    def _closing_as_error(self) -> Iterator[None]:
        """grpc.aio ends a closed channel's calls as if their tasks had been cancelled."""
        try:
            yield
        except asyncio.CancelledError:
            task = asyncio.current_task()
            if self._closed.is_set() and task and not task.cancelling():
                raise _closed_error() from None
            raise


def _closed_error() -> InarowError:
    return InarowError("the client is closed", grpc.StatusCode.CANCELLED)
