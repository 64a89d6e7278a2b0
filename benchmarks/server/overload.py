"""Quick calls on a saturated server, and searches offered at ten times its capacity."""

import itertools
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial

import grpc
from google.protobuf.message import Message
from grpc_health.v1 import health_pb2, health_pb2_grpc

from benchmarks.server.h2load import Run, h2load
from benchmarks.server.workload import (
    AMPLE,
    CHANNEL_OPTIONS,
    MIDGAME,
    VALIDATE_MOVE,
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
FLOOD_DEPTHS = 18, 14
FLOOD_ROUNDS = 2
PEAK_SECONDS, FLOOD_SECONDS, FLOOD_MARGIN = 3, 5, 0.3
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


def completed(server: Server) -> tuple[float, float]:
    """How many searches have finished, and when that was read."""
    return server.metric("inarow_search_duration_seconds_count"), time.perf_counter()


def flood(server: Server, request: Message, rate: int, health: Counter[bool]) -> float:
    """Gives the searches completed per second. It is an open loop: calls leave on schedule,
    whatever has become of the earlier ones. Health is checked meanwhile."""
    url = grpc_url(server, "BestMove")
    with (
        ThreadPoolExecutor() as pool,
        grpc.insecure_channel(server.grpc_address, CHANNEL_OPTIONS) as channel,
    ):
        check = health_pb2_grpc.HealthStub(channel).Check
        offer = pool.submit(h2load, url, request, rate * FLOOD_SECONDS, in_flight=250, rate=rate)
        time.sleep(FLOOD_MARGIN)
        first, began = completed(server)
        while time.perf_counter() - began < FLOOD_SECONDS - 2 * FLOOD_MARGIN:
            try:
                answer = check(health_pb2.HealthCheckRequest(), timeout=1)
                health[answer.status == answer.SERVING] += 1
            except grpc.RpcError:
                health[False] += 1
            time.sleep(0.2)
        last, ended = completed(server)
        offer.result()
    return (last - first) / (ended - began)


def overloaded(depth: int) -> list[object]:
    """A depth search starts from an empty table, so repeating one request repeats its work."""
    request = engine_pb2.BestMoveRequest(position={"moves": "4,4"}, depth=depth, time_limit=AMPLE)
    peaks, floods, health = [], [], Counter()
    with running_server() as server:
        workers = int(server.metric("inarow_workers"))
        busy = partial(h2load, grpc_url(server, "BestMove"), request, in_flight=2 * workers)
        rough = busy(2 * workers).rate
        for _ in range(FLOOD_ROUNDS):
            peaks.append(busy(workers * round(rough * PEAK_SECONDS / workers)).rate)
            floods.append(flood(server, request, round(OVERLOAD * peaks[-1]), health))
        calls = partial(server.metric, "inarow_calls_total", method="BestMove")
        refused = calls(code="RESOURCE_EXHAUSTED")
        others = calls() - calls(code="OK") - refused
        others += server.metric("inarow_search_timeouts_total")
    peak, kept = statistics.mean(peaks), statistics.mean(floods)
    return [
        f"Depth {depth}, {1000 * workers / peak:.0f} ms",
        f"{peak:.1f}",
        f"{kept:.1f} ({kept / peak:.0%})",
        f"{refused:,.0f}",
        f"{others:.0f}",
        f"{health[False]} of {health.total()}",
    ]


def ten_times_capacity() -> None:
    """Each refusal costs the same, so the shorter the searches, the more of them it displaces."""
    print_table(
        ["Search", "Peak/s", "Completed/s", "Refused", "Other endings", "Health checks failed"],
        [overloaded(depth) for depth in FLOOD_DEPTHS],
    )


def main() -> None:
    with running_server() as server:
        quick_calls(server)
    ten_times_capacity()


if __name__ == "__main__":
    main()
