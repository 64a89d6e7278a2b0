"""How a channel is set up: retries, keepalive, TLS and the bearer token."""

import json
from collections.abc import Mapping

import grpc

Metadata = tuple[tuple[str, str], ...]

# Every call may be retried: the engine keeps nothing, and a match change carries a request id.
_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [
        {
            "name": [{"service": "inarow.v1.EngineService"}, {"service": "inarow.v1.MatchService"}],
            "retryPolicy": {
                "maxAttempts": 5,
                "initialBackoff": "0.1s",
                "maxBackoff": "2s",
                "backoffMultiplier": 3,
                "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"],
            },
        }
    ],
}

_OPTIONS: dict[str, int | str] = {
    "grpc.service_config": json.dumps(_SERVICE_CONFIG),
    # gRPC's own pauses, of 1 s growing to 2 minutes, would outlast the retries after a restart.
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 2_000,
    # Without pings, a call on a connection that died in silence would wait for ever.
    "grpc.keepalive_time_ms": 30_000,
    "grpc.http2.max_pings_without_data": 0,
}


def channel_options(overrides: Mapping[str, int | str] | None) -> list[tuple[str, int | str]]:
    return list({**_OPTIONS, **(overrides or {})}.items())


def channel_credentials(tls: bool | grpc.ChannelCredentials) -> grpc.ChannelCredentials | None:
    if isinstance(tls, bool):
        return grpc.ssl_channel_credentials() if tls else None
    return tls


def bearer_metadata(token: str | None) -> Metadata:
    # A token that was read from a file ends in a line break.
    token = (token or "").strip()
    if not (token.isascii() and token.isprintable()):
        raise ValueError("the bearer token must be printable ASCII on one line")
    return (("authorization", f"Bearer {token}"),) if token else ()
