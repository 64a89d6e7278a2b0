"""Seeded requests, and the means to send them and report."""

import asyncio
import itertools
import random
import time
from collections.abc import Iterable, Sequence

import grpc

from inarow.v1 import engine_pb2, game_pb2
from inarow_core import Position, Rules
from inarow_service.api.conversion.states import rules_to_proto
from tests.servers import Server

MIDGAME = game_pb2.Position(moves="4,4,4,4,4,1,3,2,2,6")
VALIDATE_MOVE = engine_pb2.ValidateMoveRequest(position=MIDGAME, move={"column": 4})
SHALLOW_MOVE = engine_pb2.BestMoveRequest(position=MIDGAME, depth=4)
AMPLE = {"seconds": 30}
CHANNEL_OPTIONS = [("grpc.enable_http_proxy", 0)]


def path(method: str) -> str:
    return f"/inarow.v1.EngineService/{method}"


def grpc_url(server: Server, method: str) -> str:
    return f"http://{server.grpc_address}{path(method)}"


def random_game(rules: Rules, chance: random.Random, plies: int | None = None) -> Position:
    position = Position(rules)
    while position.legal_moves and position.ply != plies:
        position = position.play(chance.choice(position.legal_moves))
    return position


def openings(rules: Rules, count: int, seed: int = 1) -> list[game_pb2.Position]:
    """Positions after 2 to 6 random moves, too early for a win to cut a search short."""
    chance = random.Random(seed)
    games = (random_game(rules, chance, chance.randint(2, 6)) for _ in itertools.count())
    ongoing = itertools.islice((game for game in games if game.legal_moves), count)
    return [game_pb2.Position(rules=rules_to_proto(rules), moves=game.moves) for game in ongoing]


def searches(positions: Iterable[game_pb2.Position], **strength: object) -> list[bytes]:
    fields = {"time_limit": AMPLE} | strength
    return [
        engine_pb2.BestMoveRequest(position=position, **fields).SerializeToString()
        for position in positions
    ]


async def closed_loop(
    server: Server, requests: Sequence[bytes], in_flight: int
) -> tuple[float, list[engine_pb2.BestMoveResponse]]:
    """Sends each BestMove request once. Gives the calls per second, and the answers."""
    remaining, replies = iter(requests), []
    async with grpc.aio.insecure_channel(server.grpc_address, CHANNEL_OPTIONS) as channel:
        await channel.channel_ready()
        call = channel.unary_unary(path("BestMove"))

        async def caller() -> None:
            for request in remaining:
                replies.append(await call(request))

        started = time.perf_counter()
        await asyncio.gather(*(caller() for _ in range(in_flight)))
        rate = len(requests) / (time.perf_counter() - started)
    return rate, list(map(engine_pb2.BestMoveResponse.FromString, replies))


async def depth_that_takes(server: Server, seconds: float) -> int:
    """The least depth at which a Connect Four opening takes this long, on average."""
    positions = openings(Rules(), 8, seed=2)
    for depth in itertools.count(10):
        rate, _ = await closed_loop(server, searches(positions, depth=depth), 1)
        if 1 / rate >= seconds:
            break
    return depth


def require_no_failures(server: Server, method: str) -> None:
    ended = server.metric("inarow_calls_total", method=method)
    cancelled = server.metric("inarow_calls_total", method=method, code="CANCELLED")
    if server.metric("inarow_calls_total", method=method, code="OK") != ended - cancelled:
        raise SystemExit(f"Some {method} calls failed.")


def resident_mb(server: Server) -> float:
    return server.metric("process_resident_memory_bytes") / 2**20


def percentile(values: Sequence[float], percent: float) -> float:
    return sorted(values)[min(int(len(values) * percent / 100), len(values) - 1)]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in itertools.chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
