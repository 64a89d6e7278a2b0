"""Short calls to one process and to two, the cores that each takes, and its memory."""

import re
import resource
import statistics
import subprocess
import time
from typing import NamedTuple

from google.protobuf.message import Message

from benchmarks.server.h2load import command_for
from benchmarks.server.workload import (
    SHALLOW_MOVE,
    VALIDATE_MOVE,
    grpc_url,
    path,
    print_table,
    require_no_failures,
    resident_mb,
)
from tests.servers import Server, running_server

ROUNDS = 3
# By time, since a count of calls for each connection would leave one process idle at the end.
MILLISECONDS, WARM_UP = 1000, 100
# The kernel deals connections out by a hash, so a few might all go to one process.
CONNECTIONS = 32
LOADS = (
    ("ValidateMove", VALIDATE_MOVE, "gRPC"),
    ("BestMove", SHALLOW_MOVE, "gRPC"),
    ("ValidateMove", VALIDATE_MOVE, "Connect, JSON"),
)


class Round(NamedTuple):
    rate: float
    server_cores: float
    client_cores: float


def cpu_seconds(server: Server) -> tuple[float, float]:
    """The server's, and those of the clients that have ended."""
    clients = resource.getrusage(resource.RUSAGE_CHILDREN)
    return server.metric("process_cpu_seconds_total"), clients.ru_utime + clients.ru_stime


def saturate(server: Server, method: str, request: Message, protocol: str) -> Round:
    url, in_flight = server.web_url + path(method), 1
    if protocol == "gRPC":
        url, in_flight = grpc_url(server, method), 4
    with command_for(url, request, protocol, in_flight, CONNECTIONS) as command:
        command += [f"-D{MILLISECONDS}ms", f"--warm-up-time={WARM_UP}ms"]
        before, began = cpu_seconds(server), time.perf_counter()
        report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        seconds, after = time.perf_counter() - began, cpu_seconds(server)
    answered = int(re.search(r"(\d+) succeeded", report)[1])
    cores = ((end - start) / seconds for start, end in zip(before, after, strict=True))
    return Round(answered * 1000 / MILLISECONDS, *cores)


def compare(one: Server, two: Server, method: str, request: Message, protocol: str) -> list[str]:
    """In turns, so that a slow spell of the machine falls on both. The first round warms."""
    _, *rounds = (
        [saturate(server, method, request, protocol) for server in (one, two)]
        for _ in range(1 + ROUNDS)
    )
    means = [
        Round(*map(statistics.mean, zip(*each, strict=True))) for each in zip(*rounds, strict=True)
    ]
    for server in (one, two):
        require_no_failures(server, method)
    return [
        f"{method}, {protocol}",
        *(f"{mean.rate:,.0f}" for mean in means),
        f"{means[1].rate / means[0].rate:.2f}x",
        *(f"{mean.server_cores:.2f} + {mean.client_cores:.2f}" for mean in means),
    ]


def main() -> None:
    # Until a process has seen that the searches are short, they need room in its queue.
    room = "--max-queue=256"
    with running_server(room) as one, running_server(room, "--processes=2") as two:
        header = ["Calls/s", "One process", "Two", "Speed", "Cores, one + client", "Two + client"]
        print_table(header, (compare(one, two, *load) for load in LOADS))
        print(f"Resident MiB: {resident_mb(one):.0f} and {resident_mb(two):.0f}.")


if __name__ == "__main__":
    main()
