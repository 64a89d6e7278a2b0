"""What a short call costs: against an empty handler, and through each protocol."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from benchmarks.server.h2load import PROTOCOLS, Run, h2load
from benchmarks.server.workload import (
    SHALLOW_MOVE,
    VALIDATE_MOVE,
    grpc_url,
    path,
    print_table,
    require_no_failures,
)
from tests.servers import running_server

ROUNDS = 5
CALLS = 2000


@contextmanager
def empty_server() -> Iterator[str]:
    command = [sys.executable, "-m", "benchmarks.server.empty_server"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}{path('ValidateMove')}"
        finally:
            process.terminate()


def in_turns(drivers: dict[str, Callable[[], Run]]) -> dict[str, Run]:
    """Alternates the drivers, so that a slow spell of the machine falls on all. One round warms."""
    rounds = [{name: drive() for name, drive in drivers.items()} for _ in range(1 + ROUNDS)]
    return {name: sum((runs[name] for runs in rounds[1:]), Run([], 0)) for name in drivers}


def main() -> None:
    with running_server() as server, empty_server() as empty_url:
        ours = grpc_url(server, "ValidateMove")
        targets = {
            "Empty grpc.aio handler": (empty_url, VALIDATE_MOVE),
            "ValidateMove": (ours, VALIDATE_MOVE),
            "BestMove, depth 4": (grpc_url(server, "BestMove"), SHALLOW_MOVE),
        }
        # Until the server has seen that they are short, so many at once would fill its queue.
        h2load(*targets["BestMove, depth 4"], 50)
        drivers = {
            name: partial(h2load, url, request, CALLS, in_flight=32)
            for name, (url, request) in targets.items()
        }
        runs = in_turns(drivers)
        ceiling = runs["Empty grpc.aio handler"].rate
        print_table(
            ["32 calls in flight", "Calls/s", "Share"],
            [[name, f"{run.rate:,.0f}", f"{run.rate / ceiling:.0%}"] for name, run in runs.items()],
        )

        web = server.web_url + path("ValidateMove")
        runs = in_turns(
            {
                name: partial(
                    h2load, ours if name == "gRPC" else web, VALIDATE_MOVE, 300, protocol=name
                )
                for name in PROTOCOLS
            }
        )
        base = runs["gRPC"].milliseconds(50)
        print_table(
            ["ValidateMove, one at a time", "p50 ms", "p99 ms", "p50 against gRPC"],
            [
                [
                    name,
                    f"{run.milliseconds(50):.3f}",
                    f"{run.milliseconds(99):.3f}",
                    f"{run.milliseconds(50) / base:.2f}x",
                ]
                for name, run in runs.items()
            ],
        )
        require_no_failures(server, "ValidateMove")
        require_no_failures(server, "BestMove")


if __name__ == "__main__":
    main()
