"""The web port: the API over Connect and gRPC-Web, and the playground."""

import math
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from connectrpc.code import Code
from connectrpc.compression.gzip import GzipCompression
from connectrpc.errors import ConnectError, ErrorDetail
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message
from grpc import StatusCode
from protobuf import wkt
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from inarow_service.api.errors import ServiceError, drop_tracebacks
from inarow_service.api.limits import MAX_MESSAGE_BYTES
from inarow_service.transports.callers import PortCall
from inarow_service.transports.dispatch import Dispatcher
from inarow_service.transports.encodings import BINARY, JSON, Encoding
from inarow_service.transports.http_port import respond
from inarow_service.transports.playground import Playground
from inarow_service.transports.routes import Route

Payload = tuple[bytes, Encoding]
Context = RequestContext[Payload, bytes]

_GRPC_WEB_TYPES = (
    b"application/grpc-web",
    b"application/grpc-web+proto",
    b"application/grpc-web+json",
)
_UNARY_TYPES = b"application/json", b"application/proto", *_GRPC_WEB_TYPES
_STREAM_TYPES = b"application/connect+json", b"application/connect+proto", *_GRPC_WEB_TYPES
_STATUS_HEADERS = (
    *("grpc-status", "grpc-message", "grpc-status-details-bin"),
    *("grpc-retry-pushback-ms", "retry-after"),
)


class WebCall(PortCall):
    __slots__ = ("_context",)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context

    def time_remaining(self) -> float | None:
        milliseconds = self._context.timeout_ms
        return None if milliseconds is None else milliseconds / 1000

    def header(self, name: str) -> str | None:
        return ",".join(self._context.request_headers.getall(name)) or None

    def peer(self) -> str:
        return self._context.client_address or ""


def web_application(dispatcher: Dispatcher, cors_origins: list[str]) -> ASGIApp:
    endpoints = {route.path: _endpoint(dispatcher, route) for route in dispatcher.routes}
    connect: Any = _ConnectApplication(
        service=None,
        endpoints=lambda _: endpoints,
        interceptors=[_RequestReleaser()],
        read_max_bytes=MAX_MESSAGE_BYTES,
        compressions=[GzipCompression(level=1)],
        codecs=[_DeferredCodec(BINARY), _DeferredCodec(JSON)],
    )
    streams = {route.path for route in dispatcher.routes if route.streams}

    async def api(scope: Scope, receive: Receive, send: Send) -> None:
        accepted = _STREAM_TYPES if scope["path"] in streams else _UNARY_TYPES
        if refusal := _refusal(scope, accepted):
            await respond(send, *refusal)
            return
        # connectrpc fails on a header that is not UTF-8, such as another site's cookie on the
        # same host. Every header that the API reads is ASCII.
        scope["headers"] = [header for header in scope["headers"] if header[1].isascii()]
        await connect(scope, receive, send)

    playground = Playground()

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        await (api if scope["path"] in endpoints else playground)(scope, receive, send)

    if not cors_origins:
        return application
    # No content type of the API is a "simple" one, so a browser always asks before it calls.
    return CORSMiddleware(
        application,
        allow_origins=cors_origins,
        allow_methods=["POST"],
        allow_headers=["*"],  # a trusted origin may add any, such as a tracer's
        expose_headers=_STATUS_HEADERS,
        max_age=7200,
    )


def _refusal(scope: Scope, types: tuple[bytes, ...]) -> tuple[int, bytes] | None:
    """The status and the sentence for a request that must not reach connectrpc."""
    if scope["method"] == "OPTIONS":
        return 403, b"No other origin may call the API. Start the server with --cors-origin.\n"
    if scope["method"] != "POST":
        return None
    headers = dict(scope["headers"])
    if headers.get(b"content-type", b"").partition(b";")[0].strip().lower() not in types:
        return 415, b"Set content-type to one of: %s.\n" % b", ".join(types)
    coding = headers.get(b"transfer-encoding")
    if coding is None and b"content-length" not in headers:
        # HTTP says that it has no body, whatever its sender goes on to write.
        return 411, b"Send content-length, even if it is 0, or transfer-encoding: chunked.\n"
    if coding is not None and coding.lower() != b"chunked":
        return 501, b"The only transfer-encoding is chunked. Compress with content-encoding.\n"
    return None


class _ConnectApplication(ConnectASGIApplication[None]):
    @property
    def path(self) -> str:
        return "/"


class _RequestReleaser:
    """connectrpc keeps the error that ends a call in a cycle with the frames that read the body."""

    async def on_start(self, ctx: RequestContext[Any, Any]) -> None:
        pass

    async def on_end(
        self, token: None, ctx: RequestContext[Any, Any], error: Exception | None, /
    ) -> None:
        if isinstance(error, ConnectError):
            drop_tracebacks(error)


class _DeferredCodec:
    """Leaves the bytes to the dispatcher, which checks the token before it reads them."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding

    def name(self) -> str:
        return self._encoding.name

    def encode(self, message: bytes) -> bytes:
        return message

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Payload:
        return bytes(data), self._encoding


class _ReadableDetail(ErrorDetail):
    """Gives connectrpc, which has another protobuf library, a detail's bytes and its JSON. The
    JSON becomes the `debug` member, which lets a curl user read the reason."""

    def __init__(self, detail: Message) -> None:
        type_url = f"type.googleapis.com/{detail.DESCRIPTOR.full_name}"
        super().__init__(wkt.Any(type_url=type_url, value=detail.SerializeToString()))
        self._detail = detail

    def value(self, *_: object) -> Any:  # noqa: ANN401
        return wkt.Struct.from_json(MessageToJson(self._detail, indent=None))


def _endpoint(dispatcher: Dispatcher, route: Route) -> Any:  # noqa: ANN401
    async def unary(payload: Payload, context: Context) -> bytes:
        try:
            return await dispatcher.unary(route, *payload, WebCall(context))
        except ServiceError as error:
            raise _connect_error(error, context) from None

    async def stream(payload: Payload, context: Context) -> AsyncGenerator[bytes]:
        try:
            async with aclosing(dispatcher.stream(route, *payload, WebCall(context))) as replies:
                async for reply in replies:
                    yield reply
        except ServiceError as error:
            raise _connect_error(error, context) from None

    method: MethodInfo[Any, bytes] = MethodInfo(
        name=route.method,
        service_name=route.service,
        input=tuple,
        output=bytes,
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if route.streams else StreamType.UNARY,
    )
    return (
        Endpoint.server_stream(method, stream) if route.streams else Endpoint.unary(method, unary)
    )


def _connect_error(error: ServiceError, context: Context) -> ConnectError:
    if error.retry_after is not None:
        context.response_headers["retry-after"] = str(math.ceil(error.retry_after))
        context.response_headers["grpc-retry-pushback-ms"] = str(round(error.retry_after * 1000))
    if error.code is StatusCode.UNAUTHENTICATED:
        context.response_headers["www-authenticate"] = "Bearer"
    code = Code.CANCELED if error.code is StatusCode.CANCELLED else Code[error.code.name]
    return ConnectError(code, error.message, map(_ReadableDetail, error.details()))
