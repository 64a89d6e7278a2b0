"""What each pair of patterns on one cell is worth. The patterns are listed in shapes.pxd."""

from collections.abc import Sequence
from typing import NamedTuple

Triangle = Sequence[Sequence[int]]
"""Indexed by the stronger pattern, then the weaker."""


class Weights(NamedTuple):
    moving: Triangle
    waiting: Triangle
    attack: Triangle
    defence: Triangle


def _triangle(alone: Sequence[int], together: Sequence[int], percent: int) -> Triangle:
    return [
        [
            (alone[high] + alone[low] + together[high] * together[low]) * percent // 100
            for low in range(high + 1)
        ]
        for high in range(len(alone))
    ]


_WORTH = (0, 0, 0, 0, 1, 2, 2, 3, 10, 12, 10, 40, 60)
_URGE = (0, 1, 2, 5, 12, 16, 18, 18, 45, 55, 40, 250, 900)
_TOGETHER = (0, 0, 0, 0, 2, 2, 2, 3, 10, 11, 13, 13, 13)

WEIGHTS = Weights(
    moving=_triangle(_WORTH, _TOGETHER, 1200),
    waiting=_triangle(_WORTH, _TOGETHER, 800),
    attack=_triangle(_URGE, _TOGETHER, 120),
    defence=_triangle(_URGE, _TOGETHER, 80),
)
