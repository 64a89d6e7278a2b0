"""Lets pages from other origins call the API."""

from typing import Any

from inarow_service.transports.http_port import (
    PLAIN_TEXT,
    Application,
    Header,
    Receive,
    Scope,
    Send,
    request_header,
    respond,
)

_VARY = (b"vary", b"Origin")
_EXPOSED = (
    b"access-control-expose-headers",
    b"grpc-status, grpc-message, grpc-status-details-bin, grpc-retry-pushback-ms, retry-after",
)
_REFUSAL = b"This origin may not call the API. Start the server with --cors-origin ORIGIN.\n"


def with_cors(application: Application, origins: list[str]) -> Application:
    """No content type of the API is a "simple" one, so a browser always asks before it calls."""
    allowed = {origin.encode() for origin in origins}

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        origin = request_header(scope, b"origin")
        permission: list[Header] = []
        if origin is not None and (origin in allowed or b"*" in allowed):
            permission = [(b"access-control-allow-origin", origin), _VARY]

        if scope["method"] == "OPTIONS":
            await _answer_preflight(scope, send, permission)
            return

        async def send_with_permission(event: dict[str, Any]) -> None:
            if event["type"] == "http.response.start":
                event["headers"] = [*event["headers"], *permission, _EXPOSED]
            await send(event)

        await application(scope, receive, send_with_permission if permission else send)

    return guarded


async def _answer_preflight(scope: Scope, send: Send, permission: list[Header]) -> None:
    if not permission:
        await respond(send, 403, _REFUSAL, [PLAIN_TEXT, _VARY])
        return
    # The origin is trusted, so any header that it wants, such as a tracer's, is fine.
    wanted = request_header(scope, b"access-control-request-headers") or b"content-type"
    headers = [
        *permission,
        (b"access-control-allow-methods", b"POST"),
        (b"access-control-allow-headers", wanted),
        (b"access-control-max-age", b"7200"),
    ]
    await respond(send, 204, b"", headers)
