"""Takes calls from gRPC's core many at a time.

grpc.aio asks its core for one call, and for the next only once that has come, by way of another
thread. So each call costs several rounds of the loop, with cold caches, and one queue holds every
method. Here each method has its own queue and several requests outstanding, so calls come in
batches, and a flood of one method stands in front of no other. A call's upload waits for its turn,
and only a call that is not answered at once is watched for cancellation. grpc.aio's own loop goes
on beside these, and serves about one call in 17 in its own way.

That needs grpc.aio's private functions, which change between releases. With a release that is not
listed, grpc.aio takes the calls in its own way, more slowly and with no limit on uploads.
"""

import asyncio
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeAlias

import grpc

from inarow_service.api.errors import drop_tracebacks
from inarow_service.transports.grpc_poller import Poller
from inarow_service.transports.uploads import Uploads

KNOWN_RELEASES = ("1.86.",)
_OUTSTANDING = 16

Handler: TypeAlias = "grpc.RpcMethodHandler[Any, Any]"


class Intake:
    def __init__(self, server: grpc.aio.Server) -> None:
        self._server = server
        self._loop = asyncio.get_running_loop()
        self._handlers: dict[str, Handler] = {}
        self._uploads = Uploads()
        self._poller = Poller()
        self._tasks: set[asyncio.Task[None]] = set()

    def add(self, service: str, handlers: Mapping[str, Handler]) -> None:
        """Each takes one request, and deals in bytes. Call it before the server starts."""
        if grpc.__version__.startswith(KNOWN_RELEASES):
            self._private = import_module("grpc._cython.cygrpc")
            self._server.add_registered_method_handlers(service, dict(handlers))
            self._handlers |= {f"/{service}/{name}": each for name, each in handlers.items()}
        else:
            generic = grpc.method_handlers_generic_handler(service, dict(handlers))
            self._server.add_generic_rpc_handlers([generic])

    def start(self) -> None:
        """Call it once the server has started. It runs for as long as the process does."""
        for path, handler in self._handlers.items():
            for _ in range(_OUTSTANDING):
                self._spawn(self._take_calls(path, handler))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _take_calls(self, path: str, handler: Handler) -> None:
        core, method = self._server._server, path.encode()  # type: ignore[attr-defined]
        with suppress(self._private._RequestCallError):  # the server has been stopped
            while True:
                call = await core._request_registered_call(method)
                self._poller.note_call()
                self._spawn(self._attend(call, path, handler))
                del call  # or an idle loop would keep it

    async def _attend(self, call: object, path: str, handler: Handler) -> None:
        private = self._private
        with suppress(private.ExecuteBatchError):  # the caller has left
            await private._handle_exceptions(call, self._serve(call, handler), self._loop, path)

    async def _serve(self, call: object, handler: Handler) -> None:
        private, loop = self._private, self._loop
        context = private._ServicerContext(call, None, None, loop)
        peer, data = context.peer(), None
        try:
            if (turn := self._uploads.begin(peer, call)) is not None:
                await turn
            data = await private._receive_message(call, loop)
        finally:
            self._uploads.end(peer, call, None if data is None else len(data))
        if data is None:
            return
        handle: Any = handler.unary_stream or handler.unary_unary
        watching = loop.call_soon(self._cancel_with_caller, asyncio.current_task(), call)

        async def answer(_: None, context: object) -> object:
            reply = await handle(data, context)  # noqa: F821
            watching.cancel()
            # Running the rest of the batch before any is sent saves a fifth of the CPU time.
            await asyncio.sleep(0)
            return reply

        try:
            if handler.response_streaming:
                await private._finish_handler_with_stream_responses(
                    call, handle, data, context, loop
                )
            else:
                await private._finish_handler_with_unary_response(
                    call, answer, None, context, None, loop
                )
        except grpc.aio.AbortError as error:
            loop.call_soon(drop_tracebacks, error)  # the call keeps it, and it these frames
            raise
        finally:
            del data

    def _cancel_with_caller(self, task: asyncio.Task[Any] | None, call: object) -> None:
        self._spawn(self._private._handle_cancellation_from_core(task, call, self._loop))
