"""Seeded 7x6 positions with the proven result of every move, to fit the network to.

A search mostly has to judge positions that sound play reaches, so these games keep to a move of
the best result three times in four. They are made in batches, each kept on disk once it is done.
"""

import pickle
from collections.abc import Iterator
from pathlib import Path
from random import Random

from inarow_core import Engine, Position, Proof, find_threats

Labels = dict[str, dict[int, int]]
"""By the position's moves, then by column: 1, 0 or -1, for the side that plays it."""

_RESULTS = {Proof.LOSS: 1, Proof.DRAW: 0, Proof.WIN: -1}
_GAMES_PER_BATCH = 5_000
_FIRST_PLY = 7
# Past the book a label costs a search, and the earlier the dearer. One game in so many is labelled:
_ONE_IN = {12: 30, 13: 30, 14: 20, 15: 15, 16: 10, 17: 8, 18: 6, 19: 5} | dict.fromkeys(
    range(20, 32), 5
)


def _results(engine: Engine, position: Position) -> dict[int, int]:
    return {
        move.column: _RESULTS[engine.solve(position.play(move), weak=True).proof]
        for move in position.legal_moves
    }


def _batch(number: int) -> Labels:
    rng, engine = Random(f"labels {number}"), Engine(hash_mb=256)
    labels: Labels = {}
    for _ in range(_GAMES_PER_BATCH):
        position = Position()
        while position.to_move and position.ply <= max(_ONE_IN):
            threats, results = find_threats(position), None
            if threats.wins or threats.double_threats:
                break
            if position.ply >= _FIRST_PLY and rng.randrange(_ONE_IN.get(position.ply, 1)) == 0:
                results = labels[position.moves] = _results(engine, position)
            columns = [move.column for move in position.legal_moves if move not in threats.avoid]
            if threats.blocks:
                columns = [threats.blocks[0].cell.column]
            elif not columns:
                break
            elif rng.random() < (0.75 if position.ply >= _FIRST_PLY else 0.25):
                if results:
                    columns = [it for it in results if results[it] == max(results.values())]
                else:
                    columns = [engine.best_move(position, depth=4).move.column]
            position = position.play(rng.choice(columns))
    return labels


def batches(count: int, cache: Path) -> Iterator[Labels]:
    cache.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        path = cache / f"batch {number}.pickle"
        if not path.exists():
            path.write_bytes(pickle.dumps(_batch(number)))
        yield pickle.loads(path.read_bytes())
