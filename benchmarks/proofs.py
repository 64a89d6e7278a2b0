"""How often perfect play proves who wins in a second of CPU time, where bitboards do not serve.

Each position gets a new engine. `--beside` names the Python of another installed release, which
takes its turn at each position.
"""

import argparse
import pickle
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from threading import Thread
from time import process_time, sleep

from benchmarks.positions import sample
from inarow_core import Engine, Goal, Position, Proof, Rules, Stop, Topology

SECONDS = 1.0
RULE_FIELDS = "topology", "goal", "width", "height", "line_length", "gravity"


def free(side: int, line_length: int, topology: Topology = Topology.PLANE) -> Rules:
    return Rules(topology=topology, width=side, height=side, line_length=line_length, gravity=False)


def seeded(all_rules: list[Rules], plies: range, each: int) -> list[Position]:
    return [it for rules in all_rules for it in islice(sample(rules, rules, plies), each)]


def position_sets() -> Iterator[tuple[str, list[Position]]]:
    for length in (3, 4, 5):
        yield f"Empty 5x5, {length} in a row", [Position(free(5, length, it)) for it in Topology]
    yield "Empty flat 6x6, 5 in a row", [Position(free(6, 5))]
    yield "5x5, 5 in a row, plies 2 to 6", seeded([free(5, 5, t) for t in Topology], range(2, 7), 6)
    yield (
        "6x6, 5 in a row, plies 4 to 10",
        seeded([free(6, 5, t) for t in Topology], range(4, 11), 6),
    )
    yield "Flat 7x7, 5 in a row, plies 4 to 10", seeded([free(7, 5)], range(4, 11), 20)
    misere = [Rules(topology=it, goal=Goal.MISERE) for it in Topology]
    yield "Empty flat misère 7x6", [Position(misere[0])]
    yield "Misère 7x6, plies 8 to 14", seeded(misere, range(8, 15), 12)


def stop_at(cpu_time: float, stop: Stop) -> None:
    while not stop.is_set() and (left := cpu_time - process_time()) > 0:
        sleep(min(left, 0.02))
    stop.set()


def attempt(position: Position) -> tuple[str, float]:
    engine, stop = Engine(books=False), Stop()
    started = process_time()
    timer = Thread(target=stop_at, args=(started + SECONDS, stop))
    timer.start()
    proof = engine.best_move(position, stop=stop).evaluation.proof
    spent = process_time() - started
    stop.set()
    timer.join()
    return proof.name, spent


def attempt_with(python: str, position: Position) -> tuple[str, float]:
    command = [python, "-m", "benchmarks.proofs", "--answer"]
    # An older release cannot unpickle a Position of ours.
    fields = {name: getattr(position.rules, name) for name in RULE_FIELDS}
    question = pickle.dumps((fields, position.moves))
    answer = subprocess.run(command, input=question, stdout=subprocess.PIPE, check=True)
    proof, seconds = answer.stdout.decode().split()
    return proof, float(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", metavar="PYTHON")
    parser.add_argument("--answer", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.answer:
        fields, moves = pickle.load(sys.stdin.buffer)
        print(*attempt(Position.from_moves(moves, Rules(**fields))))
        return
    for name, positions in position_sets():
        rows = [
            [attempt(it), *([attempt_with(arguments.beside, it)] if arguments.beside else [])]
            for it in positions
        ]
        for position, row in zip(positions, rows, strict=True):
            if len({proof for proof, _ in row} - {Proof.NONE.name}) > 1:
                raise SystemExit(f"the proofs of {position} differ")
        cells = [
            f"{sum(proof != Proof.NONE.name for proof, _ in side)}"
            f" | {1e3 * sum(seconds for _, seconds in side) / len(side):.0f}"
            for side in zip(*rows, strict=True)
        ]
        print(f"| {name} | {len(positions)} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
