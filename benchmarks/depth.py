"""The depth search against BitBully's: its speed over gRPC, its judgement, and glued boards."""

import argparse
from itertools import islice

import grpc
from bitbully import BitBully

from benchmarks.peer import announce_source, board_of, position_set, timed
from benchmarks.positions import sample
from inarow.v1 import engine_pb2, engine_pb2_grpc, game_pb2
from inarow_core import CPU_BUILD, Engine, Position, Rules, Topology
from tests.servers import running_server


def speed_over_grpc(openings: list[Position]) -> None:
    peer = BitBully(opening_book=None, max_depth=12)
    ours = theirs = 0.0
    with running_server() as server, grpc.insecure_channel(server.grpc_address) as channel:
        stub = engine_pb2_grpc.EngineServiceStub(channel)
        stub.BestMove(engine_pb2.BestMoveRequest(depth=12))
        for position in openings:
            request = engine_pb2.BestMoveRequest(
                position=game_pb2.Position(moves=position.moves), depth=12
            )
            response, seconds = timed(stub.BestMove, request)
            if response.stats.timed_out:
                raise SystemExit(f"the search of {position.moves} timed out")
            ours += seconds
            theirs += timed(peer.best_move, board_of(position))[1]
    print(
        "| Depth 12 | BitBully in process, ms | inarow over gRPC, ms | Speed |\n|---|---|---|---|"
    )
    print(
        f"| {len(openings)} openings | {1e3 * theirs / len(openings):.1f} "
        f"| {1e3 * ours / len(openings):.2f} | {theirs / ours:.1f}x |\n"
    )


def judgement(openings: list[Position]) -> None:
    """How often the chosen move keeps the best result, where some move does not."""
    engine, cases = Engine(), []
    for position in openings:
        results = {}
        for move in position.legal_moves:
            proof = engine.solve(position.play(move), weak=True).proof
            results[move.column] = proof.value  # the opponent's: WIN < DRAW < LOSS
        good = {column for column, result in results.items() if result == max(results.values())}
        if len(good) < len(results):
            cases.append((position, good))
    print(f"| Best result kept, of {len(cases)} | BitBully | inarow |\n|---|---|---|")
    for depth in (4, 8, 12):
        peer = BitBully(opening_book=None, max_depth=depth)
        theirs = sum(peer.best_move(board_of(it)) + 1 in good for it, good in cases)
        ours = sum(engine.best_move(it, depth=depth).move.column in good for it, good in cases)
        print(f"| Depth {depth} | {theirs / len(cases):.1%} | {ours / len(cases):.1%} |")
    print()


def node_rates() -> None:
    engine = Engine(books=False)
    totals = {topology: [0.0, 0.0] for topology in Topology}
    openings = {it: sample("rates", Rules(topology=it), range(9)) for it in Topology}
    for _ in range(200):
        for topology, total in totals.items():
            stats = engine.best_move(next(openings[topology]), depth=12).stats
            total[0] += stats.nodes
            total[1] += stats.elapsed
    rates = {topology: nodes / seconds for topology, (nodes, seconds) in totals.items()}
    print(f"| 7x6, depth 12, {CPU_BUILD} | Million nodes/s | Of the plane's |\n|---|---|---|")
    for topology, rate in rates.items():
        print(
            f"| {topology.name.lower()} | {rate / 1e6:.1f} | {rate / rates[Topology.PLANE]:.0%} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--own", action="store_true", help="use seeded positions, not Pons's")
    own = announce_source(parser.parse_args().own)
    openings = [position for position, _ in position_set("L1_R3", 300, own=own)]
    speed_over_grpc(list(islice(openings, 100)))
    judgement(openings)
    node_rates()


if __name__ == "__main__":
    main()
