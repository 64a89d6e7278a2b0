"""Quick calls on a saturated server, and searches offered at ten times its capacity."""

import asyncio
import itertools
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import grpc
import uvloop
from grpc_health.v1 import health_pb2, health_pb2_grpc

from benchmarks.server.h2load import Run, h2load
from benchmarks.server.workload import (
    CHANNEL_OPTIONS,
    MIDGAME,
    VALIDATE_MOVE,
    closed_loop,
    grpc_url,
    openings,
    path,
    print_table,
    require_no_failures,
    searches,
)
from inarow.v1 import engine_pb2
from inarow_core import Rules
from tests.servers import Server, running_server

PROBES = {
    "ValidateMove": VALIDATE_MOVE,
    "BestMove": engine_pb2.BestMoveRequest(position=MIDGAME, depth=4),
}
PROBE_RATE = 100
PROBE_CALLS = 200
ROUNDS = 3
# A depth, and how many openings are searched to it.
WORKLOADS = (20, 60), (16, 120)
OVERLOAD = 10


@contextmanager
def saturated(server: Server) -> Iterator[None]:
    """Every worker is searching and the queue is full, for up to 30 s."""
    room = server.metric("inarow_search_queue_capacity")
    (endless,) = searches(openings(Rules(width=10, height=10), 1), depth=100)
    with ExitStack() as stack:
        channel = stack.enter_context(grpc.insecure_channel(server.grpc_address, CHANNEL_OPTIONS))
        calls = []
        while server.metric("inarow_search_queue_length") < room:
            calls.append(channel.unary_unary(path("BestMove")).future(endless))
            stack.callback(calls[-1].cancel)
            time.sleep(0.02)
        yield
        if server.metric("inarow_search_queue_length") < room:
            raise SystemExit("The server did not stay saturated.")
        for call in reversed(calls):
            call.cancel()


def quick_calls(server: Server) -> None:
    runs = {(method, state): Run([], 0) for method in PROBES for state in ("idle", "saturated")}

    def probe(state: str) -> None:
        for method, request in PROBES.items():
            url = grpc_url(server, method)
            runs[method, state] += h2load(url, request, PROBE_CALLS, rate=PROBE_RATE)

    for method, request in PROBES.items():
        h2load(grpc_url(server, method), request, PROBE_CALLS)
    for _ in range(ROUNDS):
        probe("idle")
        with saturated(server):
            probe("saturated")
    rows = []
    for method, percent in itertools.product(PROBES, (50, 99)):
        require_no_failures(server, method)
        idle, busy = (runs[method, state].milliseconds(percent) for state in ("idle", "saturated"))
        name = "BestMove, depth 4" if method == "BestMove" else method
        rows.append([name, f"p{percent}", f"{idle:.2f}", f"{busy:.2f}", f"{busy / idle:.2f}x"])
    print_table(["Call", "", "Idle, ms", "Saturated, ms", "Ratio"], rows)


def ending_of(error: grpc.aio.AioRpcError) -> str:
    advised = "grpc-retry-pushback-ms" in error.trailing_metadata()
    return "refused" if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED and advised else "failed"


async def flood(server: Server, requests: list[bytes], rate: float) -> tuple[Counter[str], float]:
    """Gives how the calls ended, and the seconds until as many as `requests` were completed.

    It is an open loop: calls leave on schedule, whatever has become of the earlier ones.
    """
    endings: Counter[str] = Counter()
    async with grpc.aio.insecure_channel(server.grpc_address, CHANNEL_OPTIONS) as channel:
        best_move = channel.unary_unary(path("BestMove"))
        check = health_pb2_grpc.HealthStub(channel).Check
        # A refused request goes out again, so the searches completed are the same as at the peak.
        fresh, refused = itertools.cycle(requests), []

        async def search() -> None:
            request = refused.pop() if refused else next(fresh)
            try:
                answer = engine_pb2.BestMoveResponse.FromString(
                    await best_move(request, timeout=30)
                )
                endings["failed" if answer.stats.timed_out else "completed"] += 1
            except grpc.aio.AioRpcError as error:
                endings[ending_of(error)] += 1
                refused.append(request)

        async def check_health() -> None:
            try:
                answer = await check(health_pb2.HealthCheckRequest(), timeout=1)
                endings["healthy" if answer.status == answer.SERVING else "unhealthy"] += 1
            except grpc.aio.AioRpcError:
                endings["unhealthy"] += 1

        await channel.channel_ready()
        started = time.perf_counter()
        async with asyncio.TaskGroup() as calls:
            for number in itertools.count():
                if endings["completed"] + endings["failed"] >= len(requests):
                    break
                await asyncio.sleep(max(0, started + number / rate - time.perf_counter()))
                calls.create_task(search())
                if number % max(int(rate / 10), 1) == 0:
                    calls.create_task(check_health())
            seconds = time.perf_counter() - started
    return endings, seconds


async def overloaded(server: Server, depth: int, count: int) -> list[object]:
    requests = searches(openings(Rules(), count), depth=depth)
    in_flight = 2 * int(server.metric("inarow_workers"))
    peak, answers = await closed_loop(server, requests, in_flight)
    mean = statistics.mean(answer.stats.elapsed.ToMilliseconds() for answer in answers)
    endings, seconds = await flood(server, requests, OVERLOAD * peak)
    completed = count / seconds
    return [
        f"Depth {depth}, {mean:.0f} ms",
        f"{peak:.1f}",
        f"{completed:.1f} ({completed / peak:.0%})",
        f"{endings['refused']:,}",
        endings["failed"],
        f"{endings['unhealthy']} of {endings['healthy'] + endings['unhealthy']}",
    ]


async def ten_times_capacity(server: Server) -> None:
    """Each refusal costs the same, so the shorter the searches, the more of them it displaces."""
    print_table(
        ["Search", "Peak/s", "Completed/s", "Refused", "Other endings", "Health checks failed"],
        [await overloaded(server, *workload) for workload in WORKLOADS],
    )


def main() -> None:
    with running_server() as server:
        quick_calls(server)
        uvloop.run(ten_times_capacity(server))


if __name__ == "__main__":
    main()
