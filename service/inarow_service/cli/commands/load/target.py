"""The connections to the server under test."""

import itertools
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TypeVar

import grpc

from inarow.v1 import engine_pb2
from inarow_service.cli.commands.load.plan import LoadError

CONNECT_SECONDS = 10.0
_SERVICE = "/inarow.v1.EngineService"
_Response = TypeVar("_Response")
_Method = Callable[..., Awaitable[_Response]]

# No retry policy, not even one published in DNS: a retry would hide a rejection.
_OPTIONS = [
    ("grpc.service_config_disable_resolution", 1),
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.use_local_subchannel_pool", 1),  # or the channels would share one connection
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
]


class Target:
    """Spreads calls over its connections in turn."""

    def __init__(
        self, address: str, channels: Sequence[grpc.aio.Channel], token: str | None
    ) -> None:
        self._address = address
        self._channels = channels
        self._metadata = (("authorization", f"Bearer {token}"),) if token else ()
        # Requests come serialised, to keep the generator's share of each call small.
        self._best_moves: Iterator[_Method[engine_pb2.BestMoveResponse]] = itertools.cycle(
            channel.unary_unary(
                f"{_SERVICE}/BestMove", response_deserializer=engine_pb2.BestMoveResponse.FromString
            )
            for channel in channels
        )

    def best_move(self, request: bytes, deadline: float) -> Awaitable[engine_pb2.BestMoveResponse]:
        return next(self._best_moves)(request, timeout=deadline, metadata=self._metadata)

    async def describe(self) -> engine_pb2.DescribeRulesResponse:
        """Opens every connection, so that a wrong address or secret is told before the test."""
        try:
            for channel in self._channels:
                describe: _Method[bytes] = channel.unary_unary(f"{_SERVICE}/DescribeRules")
                answer = await describe(b"", timeout=CONNECT_SECONDS, metadata=self._metadata)
        except grpc.aio.AioRpcError as error:
            raise LoadError(self._explain(error)) from None
        return engine_pb2.DescribeRulesResponse.FromString(answer)

    def _explain(self, error: grpc.aio.AioRpcError) -> str:
        if error.code() == grpc.StatusCode.UNAUTHENTICATED:
            return f"{self._address} wants its bearer token: check --token-file"
        return (
            f"no inarow server answers at {self._address}. Start one with `inarow serve`, "
            f"or check the address and the TLS flags ({error.code().name}: {error.details()})"
        )


@asynccontextmanager
async def open_target(
    address: str, connections: int, credentials: grpc.ChannelCredentials | None, token: str | None
) -> AsyncIterator[Target]:
    async with AsyncExitStack() as stack:
        channels = [
            await stack.enter_async_context(
                grpc.aio.insecure_channel(address, _OPTIONS)
                if credentials is None
                else grpc.aio.secure_channel(address, credentials, _OPTIONS)
            )
            for _ in range(connections)
        ]
        yield Target(address, channels, token)
