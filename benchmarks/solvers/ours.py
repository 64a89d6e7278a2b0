"""Our solver as a program of the kind that this benchmark takes. It adds its nodes to each line."""

import sys

from inarow_core import Engine, Position, Rules


def main() -> None:
    width, height, hash_mb = map(int, sys.argv[1:])
    rules, engine = Rules(width=width, height=height), Engine(books=False, hash_mb=hash_mb)
    for line in sys.stdin:
        solution = engine.solve(Position.from_moves(line, rules))
        print(solution.score, solution.stats.nodes, flush=True)


if __name__ == "__main__":
    main()
