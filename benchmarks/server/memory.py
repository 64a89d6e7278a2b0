"""Resident memory over many mixed calls with random rules, cancellations and bad input."""

import argparse
import asyncio
import http.client
import random
import sys
from collections import Counter
from contextlib import closing, suppress
from urllib.parse import urlsplit

import grpc
import uvloop
from google.protobuf import json_format
from google.protobuf.message import Message

from benchmarks.server.workload import (
    CHANNEL_OPTIONS,
    closed_loop,
    openings,
    path,
    print_table,
    random_game,
    resident_mb,
    searches,
)
from inarow.v1 import engine_pb2, game_pb2
from inarow_core import GameKind, Goal, InputError, Rules, Topology
from inarow_service.api.conversion.states import rules_to_proto
from tests.servers import Server, running_server

HASH_MB = 64
IN_FLIGHT = 12
SAMPLES = 10
# Of every hundred calls.
MIX = {
    "ValidateMove": 40,
    "GetState": 25,
    "DescribeRules": 10,
    "BestMove": 15,
    "JudgeGames": 6,
    "Analyze": 3,
    "ReviewGame": 1,
}
BAD, CANCELLED, ON_THE_WEB = 0.1, 0.03, 0.05
CALLS_PER_RULES = 25


def random_rules(chance: random.Random) -> Rules:
    while True:
        with suppress(InputError):
            return Rules(
                *(chance.choice(list(kind)) for kind in (GameKind, Topology, Goal)),
                width=chance.randint(3, 19),
                height=chance.randint(3, 19),
                line_length=chance.randint(3, 10),
                exact_length=chance.random() < 0.5,
            )


def random_request(method: str, rules: Rules, chance: random.Random) -> Message:
    moves = random_game(rules, chance, chance.randrange(10)).moves
    if chance.random() < BAD:
        moves += chance.randbytes(chance.randint(1, 200)).decode("latin-1")
    position = game_pb2.Position(rules=rules_to_proto(rules), moves=moves)
    brief = {"position": position, "time_limit": {"nanos": 1_000_000}}
    fields = {
        "ValidateMove": {"position": position, "move": {"column": chance.randint(0, 9), "row": 1}},
        "GetState": {"position": position},
        "DescribeRules": {"rules": position.rules},
        "BestMove": brief
        | chance.choice([{"depth": chance.randint(0, 6)}, {"level": chance.randint(0, 5)}]),
        "JudgeGames": {"rules": position.rules, "games": [moves] * chance.randrange(50)},
        "Analyze": brief,
        "ReviewGame": brief,
    }[method]
    return getattr(engine_pb2, f"{method}Request")(**fields)


async def mixed_calls(server: Server, count: int, chance: random.Random) -> Counter[str]:
    endings: Counter[str] = Counter()
    numbers, rules = iter(range(count)), Rules()

    def call_on_the_web(method: str, request: Message) -> str:
        body = json_format.MessageToJson(request).encode()
        with closing(http.client.HTTPConnection(urlsplit(server.web_url).netloc)) as web:
            web.request("POST", path(method), body, {"content-type": "application/json"})
            response = web.getresponse()
            response.read()
        return {200: "OK", 400: "INVALID_ARGUMENT", 429: "RESOURCE_EXHAUSTED"}[response.status]

    async def call_over_grpc(method: str, request: Message) -> str:
        body = request.SerializeToString()
        if chance.random() < BAD / 5:
            body = chance.randbytes(len(body))
        streams = method == "Analyze"
        call = (channel.unary_stream if streams else channel.unary_unary)(path(method))(body)
        if chance.random() < CANCELLED:
            await asyncio.sleep(0.001)
            call.cancel()
        elif streams:
            with suppress(grpc.aio.AioRpcError):
                while await call.read() is not grpc.aio.EOF:
                    pass
        return (await call.code()).name

    async def caller() -> None:
        nonlocal rules
        for number in numbers:
            if number % CALLS_PER_RULES == 0:
                rules = random_rules(chance)
            (method,) = chance.choices(list(MIX), list(MIX.values()))
            request = random_request(method, rules, chance)
            if method != "Analyze" and chance.random() < ON_THE_WEB:
                ending = call_on_the_web(method, request)
            else:
                ending = await call_over_grpc(method, request)
            endings[ending] += 1

    async with grpc.aio.insecure_channel(server.grpc_address, CHANNEL_OPTIONS) as channel:
        await asyncio.gather(*(caller() for _ in range(IN_FLIGHT)))
    return endings


async def touch_every_table(server: Server) -> None:
    """The books take memory only as searches touch them."""
    for rules in (Rules(), Rules(width=9, height=7), Rules(GameKind.GOMOKU)):
        for strength in ({"depth": 60}, {}):
            limit = {"nanos": 300_000_000}
            await closed_loop(server, searches(openings(rules, 4), **strength, time_limit=limit), 2)
    await closed_loop(server, searches(openings(Rules(), 300)), 2)


async def measure(server: Server, calls: int) -> None:
    rows = [["Ready", f"{resident_mb(server):.1f}"]]
    await touch_every_table(server)
    rows.append(["After long searches and book look-ups", f"{resident_mb(server):.1f}"])
    chance, step = random.Random(1), calls // SAMPLES
    await mixed_calls(server, step, chance)
    warm = resident_mb(server)
    rows.append([f"After a warm-up of {step:,} mixed calls", f"{warm:.1f}"])
    endings: Counter[str] = Counter()
    samples = []
    for _ in range(SAMPLES):
        endings += await mixed_calls(server, step, chance)
        samples.append(resident_mb(server))
        print(f"{endings.total():,} calls: {samples[-1]:.1f} MiB, from {warm:.1f}", file=sys.stderr)
    for name, value in ((f"After {calls:,} more", samples[-1]), ("Most between", max(samples))):
        rows.append([name, f"{value:.1f} ({value / warm - 1:+.1%})"])
    print_table([f"With --hash-mb {HASH_MB}", "Resident MiB"], rows)
    print("Endings:", ", ".join(f"{count:,} {code}" for code, count in endings.most_common()))
    if endings.keys() & {"INTERNAL", "UNKNOWN", "UNAVAILABLE"}:
        raise SystemExit("Some calls failed inside the server:\n" + "\n".join(server.log_lines[:9]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=50_000)
    calls = parser.parse_args().calls
    with running_server(f"--hash-mb={HASH_MB}") as server:
        uvloop.run(measure(server, calls))


if __name__ == "__main__":
    main()
