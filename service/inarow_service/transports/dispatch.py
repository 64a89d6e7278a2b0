"""What every call goes through on either port: the token, decoding, errors and counting."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

from grpc import StatusCode
from prometheus_client import CollectorRegistry, Counter

from inarow_service.api.call import Call
from inarow_service.api.errors import ServiceError, shutting_down, to_service_error
from inarow_service.engine.scheduling.batches import Batches
from inarow_service.transports.encodings import Encoding
from inarow_service.transports.routes import Route
from inarow_service.transports.security import BearerTokens

# A client gives up at its own deadline, a moment before the server's copy of it.
_DEADLINE_SLACK = 0.02


class Dispatcher:
    """Takes a request's bytes and gives the response's. It raises only ServiceError."""

    def __init__(
        self,
        routes: list[Route],
        tokens: BearerTokens | None,
        batches: Batches,
        registry: CollectorRegistry,
    ) -> None:
        self.routes = routes
        self._tokens = tokens
        self._batches = batches
        self._calls = Counter(
            "inarow_calls", "Ended calls on both API ports.", ("method", "code"), registry=registry
        )
        self._successes = {route: self._calls.labels(route.method, "OK") for route in routes}
        self._open_calls = 0
        self._drained: asyncio.Event | None = None

    async def unary(self, route: Route, data: bytes, encoding: Encoding, call: Call) -> bytes:
        self._open_calls += 1
        try:
            self._admit(call)
            if len(data) <= encoding.bulky_bytes:
                request = encoding.decode(data, route.request_type)
                reply = encoding.encode(await route.handler(request, call))
            else:
                reply = await self._bulky_unary(route, data, encoding, call)
        except Exception as error:
            raise self._failed(route, error) from None
        except asyncio.CancelledError:
            self._abandoned(route, call)
            raise
        finally:
            self._close_call()
        self._successes[route].inc()
        return reply

    async def stream(
        self, route: Route, data: bytes, encoding: Encoding, call: Call
    ) -> AsyncGenerator[bytes]:
        self._open_calls += 1
        try:
            self._admit(call)
            decode = partial(encoding.decode, data, route.request_type)
            bulky = len(data) > encoding.bulky_bytes
            request = await self._batches.run(decode) if bulky else decode()
            async with aclosing(route.handler(request, call)) as responses:
                async for response in responses:
                    yield encoding.encode(response)
        except Exception as error:
            raise self._failed(route, error) from None
        except (asyncio.CancelledError, GeneratorExit):
            self._abandoned(route, call)
            raise
        finally:
            self._close_call()
        self._successes[route].inc()

    def refuse_new_calls(self) -> asyncio.Event:
        """Returns an event that is set once the calls already accepted have ended."""
        self._drained = asyncio.Event()
        if not self._open_calls:
            self._drained.set()
        return self._drained

    async def _bulky_unary(
        self, route: Route, data: bytes, encoding: Encoding, call: Call
    ) -> bytes:
        request = await self._batches.run(partial(encoding.decode, data, route.request_type))
        response = await route.handler(request, call)
        return await self._batches.run(partial(encoding.encode, response), admitted=True)

    def _admit(self, call: Call) -> None:
        if self._tokens is not None:
            self._tokens.check(call.header("authorization"))
        if self._drained is not None:
            raise shutting_down()

    def _close_call(self) -> None:
        self._open_calls -= 1
        if self._drained is not None and not self._open_calls:
            self._drained.set()

    def _failed(self, route: Route, error: Exception) -> ServiceError:
        failure = to_service_error(error, route.method)
        self._calls.labels(route.method, failure.code.name).inc()
        return failure

    def _abandoned(self, route: Route, call: Call) -> None:
        remaining = call.time_remaining()
        expired = remaining is not None and remaining <= _DEADLINE_SLACK
        code = StatusCode.DEADLINE_EXCEEDED if expired else StatusCode.CANCELLED
        self._calls.labels(route.method, code.name).inc()
