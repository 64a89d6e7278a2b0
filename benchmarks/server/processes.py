"""Short calls to one process and to two, and the memory of each."""

from functools import partial

from benchmarks.server.calls import in_turns
from benchmarks.server.h2load import h2load
from benchmarks.server.workload import (
    SHALLOW_MOVE,
    VALIDATE_MOVE,
    grpc_url,
    path,
    print_table,
    require_no_failures,
    resident_mb,
)
from tests.servers import running_server

CALLS = 2000
# The kernel deals connections out by a hash, so a few might all go to one process.
CONNECTIONS = 32
LOADS = (
    ("ValidateMove", VALIDATE_MOVE, "gRPC"),
    ("BestMove", SHALLOW_MOVE, "gRPC"),
    ("ValidateMove", VALIDATE_MOVE, "Connect, JSON"),
)


def main() -> None:
    # Until a process has seen that the searches are short, they need room in its queue.
    serve = partial(running_server, "--max-queue=256")
    with serve() as one, serve("--processes=2") as two:
        servers, rows = {"one": one, "two": two}, []
        for method, request, protocol in LOADS:
            is_grpc = protocol == "gRPC"
            runs = in_turns(
                {
                    name: partial(
                        h2load,
                        grpc_url(server, method) if is_grpc else server.web_url + path(method),
                        request,
                        CALLS,
                        protocol=protocol,
                        connections=CONNECTIONS,
                        in_flight=4 if is_grpc else 1,
                    )
                    for name, server in servers.items()
                }
            )
            rates = [f"{run.rate:,.0f}" for run in runs.values()]
            speed = runs["two"].rate / runs["one"].rate
            rows.append([f"{method}, {protocol}", *rates, f"{speed:.2f}x"])
            for server in servers.values():
                require_no_failures(server, method)
        rows.append(["Resident MiB", *(f"{resident_mb(each):.0f}" for each in (one, two)), ""])
    print_table(["Calls/s", "One process", "Two", "Speed"], rows)


if __name__ == "__main__":
    main()
