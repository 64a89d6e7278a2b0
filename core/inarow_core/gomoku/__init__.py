"""A selective player for games without gravity, on boards too large to search in full."""

from inarow_core.gomoku.player import GomokuPlayer, supports

__all__ = ["GomokuPlayer", "supports"]
