"""Perfect play on the glued 7x6 boards, with the shipped books and a server's default limits.

Each board gets an engine that has just started. An unproven move of the engine's own games is
judged afterwards by an unhurried solver.
"""

import argparse
from collections.abc import Iterator
from itertools import islice
from random import Random

from benchmarks.positions import sample
from inarow_core import CPU_BUILD, Choice, Engine, Level, Position, Proof, Rules, Topology

SECONDS = 1.0
_OPPOSITE = {Proof.WIN: Proof.LOSS, Proof.DRAW: Proof.DRAW, Proof.LOSS: Proof.WIN}


def own_moves(rules: Rules, games: int, rng: Random) -> Iterator[tuple[Position, Choice]]:
    """Against the hard level, as either side in turn."""
    engine = Engine()
    for game in range(games):
        position = Position(rules)
        while position.to_move:
            if position.ply % 2 == game % 2:
                choice = engine.best_move(position, time_limit=SECONDS)
                yield position, choice
            else:
                choice = engine.best_move(position, level=Level.HARD, seed=rng.getrandbits(32))
            position = position.play(choice.move)


def gives_up_value(judge: Engine, position: Position, choice: Choice) -> bool:
    before = judge.solve(position, weak=True).proof
    return judge.solve(position.play(choice.move), weak=True).proof is not _OPPOSITE[before]


def row(topology: Topology, count: int, games: int, seed: str) -> str:
    rules = Rules(topology=topology)
    openings = list(islice(sample(f"{seed} {rules}", rules, range(1, 13)), count))
    engine = Engine()
    best = [not engine.best_move(it, time_limit=SECONDS).stats.timed_out for it in openings]
    engine = Engine()
    every = [
        not list(engine.analyze(it, time_limit=SECONDS))[-1].stats.timed_out
        for it in openings[: count // 2]
    ]
    played = list(own_moves(rules, games, Random(f"{seed} {rules}")))
    unproven = [(position, choice) for position, choice in played if choice.stats.timed_out]
    judge = Engine(hash_mb=512)
    given_up = sum(gives_up_value(judge, *it) for it in unproven)
    return (
        f"| {topology.name.lower()} | {sum(best) / len(best):.1%} | {sum(every) / len(every):.1%} "
        f"| {len(played):,} | {1 - len(unproven) / len(played):.1%} | {given_up} |"
    )


def main() -> None:
    names = [it.name.lower() for it in Topology if it is not Topology.PLANE]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topologies", nargs="+", choices=names, default=names)
    parser.add_argument("--positions", type=int, default=200, help="half as many are analysed")
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--seed", default="published")
    arguments = parser.parse_args()
    print(f"| {CPU_BUILD} | BestMove proven | Analyze | Own moves | Proven | Value given up |")
    print("|---" * 6 + "|")
    for name in arguments.topologies:
        topology = Topology[name.upper()]
        print(row(topology, arguments.positions, arguments.games, arguments.seed), flush=True)


if __name__ == "__main__":
    main()
