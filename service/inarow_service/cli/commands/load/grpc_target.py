"""Calls the gRPC port."""

import itertools
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

import grpc

from inarow.v1 import engine_pb2
from inarow_service.cli.commands.load.credentials import ClientTls
from inarow_service.cli.commands.load.target import CONNECT_SECONDS, SERVICE_PATH, CallError

_Method = Callable[..., Awaitable[bytes]]

# No retry policy, not even one published in DNS: a retry would hide a rejection.
_OPTIONS = [
    ("grpc.service_config_disable_resolution", 1),
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.use_local_subchannel_pool", 1),  # or the channels would share one connection
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
]


class GrpcTarget:
    """Spreads calls over its connections in turn."""

    def __init__(self, channels: Sequence[grpc.aio.Channel], token: str | None) -> None:
        self._channels = channels
        self._metadata = (("authorization", f"Bearer {token}"),) if token else ()
        self._best_moves = itertools.cycle(_method(each, "BestMove") for each in channels)

    async def best_move(self, request: bytes, deadline: float) -> engine_pb2.BestMoveResponse:
        answer = await self._call(next(self._best_moves), request, deadline)
        return engine_pb2.BestMoveResponse.FromString(answer)

    async def describe(self) -> engine_pb2.DescribeRulesResponse:
        for channel in self._channels:
            answer = await self._call(_method(channel, "DescribeRules"), b"", CONNECT_SECONDS)
        return engine_pb2.DescribeRulesResponse.FromString(answer)

    async def _call(self, method: _Method, request: bytes, deadline: float) -> bytes:
        try:
            return await method(request, timeout=deadline, metadata=self._metadata)
        except grpc.aio.AioRpcError as error:
            raise CallError(error.code().name, error.details() or "") from None


def _method(channel: grpc.aio.Channel, name: str) -> _Method:
    return channel.unary_unary(f"{SERVICE_PATH}/{name}")


@asynccontextmanager
async def open_grpc_target(
    address: str, connections: int, tls: ClientTls | None, token: str | None
) -> AsyncIterator[GrpcTarget]:
    credentials = tls and grpc.ssl_channel_credentials(tls.ca, tls.key, tls.cert)
    async with AsyncExitStack() as stack:
        channels = [
            await stack.enter_async_context(
                grpc.aio.secure_channel(address, credentials, _OPTIONS)
                if credentials
                else grpc.aio.insecure_channel(address, _OPTIONS)
            )
            for _ in range(connections)
        ]
        yield GrpcTarget(channels, token)
