"""Plain memoised minimax, with no pruning. Good for about a dozen empty cells, or a small depth."""

from functools import lru_cache
from typing import NamedTuple

WIN, DRAW, LOSS = 1, 0, -1


class Value(NamedTuple):
    """What best play gives the side to move, when the winner hurries and the loser delays."""

    result: int
    last_ply: int
    """The ply on which the game ends, counted from the empty board."""

    def score(self, cell_count):
        """On the scale that Connect Four solvers share."""
        return self.result * ((cell_count + 2 - self.last_ply) // 2)


def value(game, depth=None):
    """The game's Value; with a depth, None unless that many plies prove it."""
    empty = game.variant.width * game.variant.height - game.ply
    return _value(game, empty if depth is None else min(depth, empty))


def move_values(game, depth=None):
    """The Value (or None) of each legal move for the side that makes it. `depth` includes it."""
    values = {}
    for move in game.legal_moves:
        reply = value(game.play(move), None if depth is None else depth - 1)
        values[move] = reply and Value(-reply.result, reply.last_ply)
    return values


def preference(found):
    """A sort key for Values. An unproven one ranks with a draw."""
    return (0, 0) if found is None else (found.result, -found.result * found.last_ply)


@lru_cache(1 << 19)
def _value(game, depth):
    if game.has_line:
        return Value(LOSS if game.variant.goal == "NORMAL" else WIN, game.ply)
    if game.outcome == "DRAW":
        return Value(DRAW, game.ply)
    if depth <= 0:
        return None
    values = list(move_values(game, depth).values())
    best = max(values, key=preference)
    return None if None in values and preference(best)[0] != WIN else best
