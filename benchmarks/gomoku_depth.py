"""What a `depth` costs on 15x15 middle games, in CPU time."""

from collections.abc import Iterator
from itertools import count, islice
from statistics import median, quantiles
from time import thread_time

from inarow_core import Engine, GameKind, Level, Position, Proof, Rules, Topology

POSITIONS = 100
PLIES = range(10, 41, 6)


def middle_games(engine: Engine, rules: Rules) -> Iterator[Position]:
    """From games of the hard level against itself, for as long as it sees no forced end."""
    for seed in count():
        position = Position(rules)
        while position.ply < PLIES.stop:
            choice = engine.best_move(position, level=Level.HARD, seed=seed)
            if choice.evaluation.proof is not Proof.NONE:
                break
            if position.ply in PLIES:
                yield position
            position = position.play(choice.move)


def main() -> None:
    engine = Engine(books=False)
    print("| 15x15 | Depth | Median, ms | p90 |\n|---|---|---|---|")
    for topology in (Topology.PLANE, Topology.KLEIN):
        positions = list(islice(middle_games(engine, Rules(GameKind.GOMOKU, topology)), POSITIONS))
        for depth in (2, 4, 6, 8):
            times = []
            for position in positions:
                started = thread_time()
                engine.best_move(position, depth=depth)
                times.append(1e3 * (thread_time() - started))
            figures = f"{median(times):.3g} | {quantiles(times, n=10)[-1]:.3g}"
            print(f"| {topology.name.lower()} | {depth} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
