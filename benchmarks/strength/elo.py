"""Fits Elo ratings to the results of matches."""

from collections.abc import Iterable
from math import log
from typing import NamedTuple

import numpy as np

_ELO_PER_LOGIT = 400 / log(10)
_NEWTON_STEPS = 30


class Result(NamedTuple):
    """Of one match between two players, numbered from 0. The points are those of `player`."""

    player: int
    opponent: int
    points: float
    games: int


def fit_elo(results: Iterable[Result]) -> list[float]:
    """The likeliest rating of each player, where the first has 0.

    One drawn game is added to each match, or a whitewash would have no finite answer.
    """
    table = np.array(list(results), dtype=float)
    players = table[:, :2].astype(int)
    points, games = table[:, 2] + 0.5, table[:, 3] + 1
    identity = np.eye(players.max() + 1)
    pairs = (identity[players[:, 0]] - identity[players[:, 1]])[:, 1:]
    ratings = np.zeros(pairs.shape[1])
    for _ in range(_NEWTON_STEPS):
        expected = 1 / (1 + np.exp(-pairs @ ratings))
        curvature = pairs.T * (games * expected * (1 - expected)) @ pairs
        ratings += np.linalg.solve(curvature, pairs.T @ (points - games * expected))
    return [0.0, *(_ELO_PER_LOGIT * ratings).tolist()]
