"""Takes calls from gRPC's core many at a time.

grpc.aio asks its core for one call, and for the next only once that has come, by way of another
thread. So each call costs several rounds of the loop, with cold caches, and one queue holds every
method. Here each method has its own queue and several requests outstanding, so calls come in
batches, and a flood of one method stands in front of no other.

That needs grpc.aio's private functions, which change between releases. With a release that is not
listed, grpc.aio takes the calls in its own way, and only the speed differs.
"""

import asyncio
from collections.abc import Mapping
from importlib import import_module
from typing import Any, TypeAlias

import grpc

KNOWN_RELEASES = ("1.86.",)
_OUTSTANDING = 16

Handler: TypeAlias = "grpc.RpcMethodHandler[Any, Any]"


class Intake:
    def __init__(self, server: grpc.aio.Server) -> None:
        self._server = server
        self._handlers: dict[str, Handler] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def add(self, service: str, handlers: Mapping[str, Handler]) -> None:
        """Each takes one request. Call it before the server starts."""
        if grpc.__version__.startswith(KNOWN_RELEASES):
            self._server.add_registered_method_handlers(service, dict(handlers))
            self._handlers |= {f"/{service}/{name}": each for name, each in handlers.items()}
        else:
            generic = grpc.method_handlers_generic_handler(service, dict(handlers))
            self._server.add_generic_rpc_handlers([generic])

    def start(self) -> None:
        """Call it once the server has started. It runs for as long as the process does."""
        for path, handler in self._handlers.items():
            for _ in range(_OUTSTANDING):
                self._tasks.add(asyncio.create_task(self._take_calls(path, handler)))

    async def _take_calls(self, path: str, handler: Handler) -> None:
        private = import_module("grpc._cython.cygrpc")
        core = self._server._server  # type: ignore[attr-defined]
        streams = handler.response_streaming
        handle = private._handle_unary_stream_rpc if streams else private._handle_unary_unary_rpc
        loop, method = asyncio.get_running_loop(), path.encode()
        while True:
            call = await core._request_registered_call(method)
            serving = private._schedule_rpc_coro(handle(handler, call, loop), call, loop, path)
            self._tasks.add(task := loop.create_task(serving))
            task.add_done_callback(self._tasks.discard)
            del call, serving, task  # or an idle loop would keep its last request
