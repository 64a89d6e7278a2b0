"""How often a depth search keeps the best result, on each board that has a network.

A position counts if some move that does not lose at once gives the result away, and if the search
proves nothing. The right answers come from the solver.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.positions import sample
from inarow_core import Engine, Position, Proof, Rules, Topology, find_threats

# Rules, plies and positions. The plies are the earliest that the solver labels in a few minutes.
BOARDS = [
    *((Rules(topology=it), range(8, 14), 1000) for it in Topology),
    (Rules(width=8, height=7), range(20, 25), 150),
    (Rules(width=9, height=5), range(14, 19), 150),
]
DEPTHS = (4, 8, 12)


def cases(rules: Rules, plies: range, seed: str) -> Iterator[tuple[str, list[int]]]:
    """The moves of each position, and the columns that keep its result."""
    engine = Engine(hash_mb=256)
    for position in sample(f"{seed} {rules}", rules, plies):
        threats = find_threats(position)
        if threats.blocks or engine.best_move(position, depth=8).evaluation.proof is not Proof.NONE:
            continue
        # The opponent's results, in which WIN < DRAW < LOSS.
        results = {
            move.column: engine.solve(position.play(move), weak=True).proof.value
            for move in position.legal_moves
            if move not in threats.avoid
        }
        good = [column for column, result in results.items() if result == max(results.values())]
        if len(good) < len(results):
            yield position.moves or "", good


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, help="on each board")
    parser.add_argument("--seed", default="published")
    parser.add_argument("--folder", type=Path, default=Path("build/judgement"), help="for answers")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    engine = Engine(books=False)
    print(f"| Board | Plies | {' | '.join(f'Depth {it}' for it in DEPTHS)} |")
    print("|---" * (2 + len(DEPTHS)) + "|")
    for rules, plies, usual_count in BOARDS:
        count = arguments.positions or usual_count
        name = f"{rules.width}x{rules.height} {rules.topology.name.lower()}"
        path = arguments.folder / f"{name} {arguments.seed} {count}.json"
        if not path.exists():
            found = islice(cases(rules, plies, arguments.seed), count)
            path.write_text(json.dumps(list(found)))
        answers = [
            (Position.from_moves(it, rules), good) for it, good in json.loads(path.read_text())
        ]
        kept = [
            sum(engine.best_move(it, depth=depth).move.column in good for it, good in answers)
            for depth in DEPTHS
        ]
        shares = " | ".join(f"{it / len(answers):.1%}" for it in kept)
        print(f"| {name} | {plies.start} to {plies[-1]} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
