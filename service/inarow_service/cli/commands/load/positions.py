"""Positions to search, taken from seeded games.

Random moves would flatter the server: they leave wins lying about, and a search that finds one
ends at once. So the games are played out by the normal level, which takes and blocks wins.
"""

import random
from collections.abc import Iterator

from inarow_core import Cell, Engine, Level, Position, Rules

# Without random first moves, most games would share their opening.
RANDOM_PLIES = 2
# Without gravity, people open within this many cells of the centre.
OPENING_REACH = 2


def played_positions(rules: Rules, seed: int) -> Iterator[Position]:
    """Every position in which a move was made, game after game, without end."""
    chance = random.Random(seed)
    engine = Engine(hash_mb=4, books=False)
    while True:
        position = Position(rules)
        while position.to_move is not None:
            yield position
            if position.ply < RANDOM_PLIES:
                move = chance.choice(_openings(position))
            else:
                move_seed = chance.getrandbits(32)
                move = engine.best_move(position, level=Level.NORMAL, seed=move_seed).move
            position = position.play(move)


def _openings(position: Position) -> list[Cell]:
    rules = position.rules
    if rules.gravity:
        return list(position.legal_moves)
    return [
        cell
        for cell in position.legal_moves
        if abs(cell.column - (rules.width + 1) / 2) <= OPENING_REACH
        and abs(cell.row - (rules.height + 1) / 2) <= OPENING_REACH
    ]
