"""The server under test, whichever port reaches it."""

from typing import Protocol

from inarow.v1 import engine_pb2
from inarow_service.cli.commands.load.plan import LoadError

SERVICE_PATH = "/inarow.v1.EngineService"
CONNECT_SECONDS = 10.0


class CallError(Exception):
    def __init__(self, code: str, details: str) -> None:
        """`code` is the name of a gRPC status."""
        super().__init__(f"{code}: {details}")
        self.code = code


class Target(Protocol):
    async def best_move(self, request: bytes, deadline: float) -> engine_pb2.BestMoveResponse:
        """Requests come serialised, to keep the generator's share of each call small."""

    async def describe(self) -> engine_pb2.DescribeRulesResponse:
        """Connects, so that a wrong address or secret is told before the test."""


def unreachable(address: str, error: CallError) -> LoadError:
    if error.code == "UNAUTHENTICATED":
        return LoadError(f"{address} wants its bearer token: check --token-file")
    return LoadError(
        f"no inarow server answers at {address}. Start one with `inarow serve`, "
        f"or check the address and the TLS flags ({error})"
    )
