"""A polite caller beside one that floods the server with a single kind of call."""

import argparse
import struct
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from google.protobuf.message import Message

from benchmarks.server.h2load import PROTOCOLS, Run, h2load
from benchmarks.server.workload import MIDGAME, SHALLOW_MOVE, VALIDATE_MOVE, grpc_url, print_table
from tests.servers import Server, running_server
from tests.service.callers import GrpcCaller, request_for

IN_FLIGHT = 200
PROBE_RATE, PROBE_CALLS = 200, 500
# Of the polite caller's calls, for the server to notice that the flood has company.
WARM_UP = 40
POLITE = {"inarow-caller": "polite"}
GOMOKU = {"rules": {"game": "GAME_KIND_GOMOKU"}, "moves": "h8 i9 i7 g9 h9 h7 g8 i8"}
FLOODS = {
    "ValidateMove": ("ValidateMove", VALIDATE_MOVE),
    "BestMove, depth 4": ("BestMove", SHALLOW_MOVE),
    "BestMove, depth 8": ("BestMove", request_for("BestMove", position=MIDGAME, depth=8)),
    "BestMove, 30 s": (
        "BestMove",
        request_for("BestMove", position=GOMOKU, time_limit={"seconds": 30}),
    ),
    "Analyze": ("Analyze", request_for("Analyze", position=GOMOKU)),
    "ReviewGame": ("ReviewGame", request_for("ReviewGame", position=GOMOKU)),
    "JudgeGames": ("JudgeGames", request_for("JudgeGames", games=["4453216"] * 10_000)),
}


@contextmanager
def flooding(server: Server, method: str, request: Message) -> Iterator[None]:
    """Each call that ends, answered or refused, is followed at once by another."""
    body = request.SerializeToString()
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "body")
        data.write_bytes(struct.pack(">BI", 0, len(body)) + body)
        command = ["h2load", "-D600", f"-m{IN_FLIGHT}", f"-d{data}", *PROTOCOLS["gRPC"][0]]
        with subprocess.Popen(
            [*command, grpc_url(server, method)], stdout=subprocess.DEVNULL
        ) as process:
            try:
                time.sleep(0.3)
                yield
                if process.poll() is not None:
                    raise SystemExit(f"The flood of {method} ended early.")
            finally:
                process.terminate()


def probe(server: Server) -> Run:
    url = grpc_url(server, "ValidateMove")
    h2load(url, VALIDATE_MOVE, WARM_UP, rate=PROBE_RATE, headers=POLITE)
    return h2load(url, VALIDATE_MOVE, PROBE_CALLS, rate=PROBE_RATE, headers=POLITE)


def deep_search(server: Server) -> str:
    with closing(GrpcCaller(server)) as caller:
        stats = caller("BestMove", position=MIDGAME, depth=16, headers=POLITE).stats
    seconds = (stats.elapsed.ToNanoseconds() + stats.queued.ToNanoseconds()) / 1e9
    return f"cut short at {stats.depth}" if stats.timed_out else f"{seconds * 1000:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("floods", nargs="*", metavar="FLOOD", help="default: all")
    names = parser.parse_args().floods or FLOODS
    with running_server() as server:
        idle = probe(server)
        runs = {"None": (idle, deep_search(server))}
        for name in names:
            with flooding(server, *FLOODS[name]):
                runs[name] = probe(server), deep_search(server)
    print_table(
        ["Flood", "ValidateMove p50, ms", "p99, ms", "p99 against idle", "Depth 16"],
        [
            [
                name,
                f"{run.milliseconds(50):.2f}",
                f"{run.milliseconds(99):.2f}",
                f"{run.milliseconds(99) / idle.milliseconds(99):.1f}x",
                searched,
            ]
            for name, (run, searched) in runs.items()
        ],
    )


if __name__ == "__main__":
    main()
