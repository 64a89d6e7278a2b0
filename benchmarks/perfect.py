"""Perfect BestMove over gRPC, with books and the default time limit, from ply 0 to 21.

On the plane it is set against BitBully's best_move in process, with the same 12-ply book.
"""

from itertools import islice
from random import Random

import grpc
import numpy as np
from bitbully import BitBully

from benchmarks.peer import board_of, timed
from benchmarks.positions import sample
from inarow.v1 import engine_pb2, engine_pb2_grpc, game_pb2
from inarow_core import Position, Rules, Topology
from tests.servers import running_server

PLIES, PER_PLY = 22, 20


def positions(topology: Topology) -> list[Position]:
    """As many at each ply, half from random play and half from play with some skill."""
    rules = Rules(topology=topology)
    found = [
        position
        for ply in range(PLIES)
        for skill in (0.0, 0.6)
        for position in islice(
            sample(f"perfect {ply} {skill}", rules, range(ply, ply + 1), skill), PER_PLY // 2
        )
    ]
    Random(0).shuffle(found)
    return found


def row(name: str, seconds: list[float], time_outs: object) -> str:
    exact = [np.mean(seconds), *np.percentile(seconds, [50, 99, 100])]
    figures = [float(f"{1e3 * it:.3g}") for it in exact]
    return f"| {name} | {' | '.join(f'{it:,g}' for it in figures)} | {time_outs} |"


def main() -> None:
    print(f"| {PLIES * PER_PLY} positions | Mean, ms | p50 | p99 | Maximum | Time-outs |")
    print("|---|---|---|---|---|---|")
    peer = BitBully(opening_book="12-ply-dist")
    with running_server() as server, grpc.insecure_channel(server.grpc_address) as channel:
        stub = engine_pb2_grpc.EngineServiceStub(channel)
        stub.DescribeRules(engine_pb2.DescribeRulesRequest())
        for topology in Topology:
            ours, theirs, time_outs = [], [], 0
            for position in positions(topology):
                sent = game_pb2.Position(rules={"topology": topology.value}, moves=position.moves)
                response, seconds = timed(stub.BestMove, engine_pb2.BestMoveRequest(position=sent))
                ours.append(seconds)
                time_outs += response.stats.timed_out
                if topology is Topology.PLANE:
                    theirs.append(timed(peer.best_move, board_of(position))[1])
            if theirs:
                print(row("BitBully, plane", theirs, ""))
                speed = sum(theirs) / sum(ours)
            print(row(topology.name.lower(), ours, time_outs), flush=True)
    print(f"\nOn the plane inarow is {speed:.1f} times as fast, by the means.")


if __name__ == "__main__":
    main()
