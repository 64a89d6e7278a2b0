"""A slow, obvious referee and minimax. They share no code with the core, which they check."""

from tests.reference.minimax import DRAW, LOSS, WIN, Value, move_values, value
from tests.reference.referee import Game, Variant

__all__ = ["DRAW", "LOSS", "WIN", "Game", "Value", "Variant", "move_values", "value"]
