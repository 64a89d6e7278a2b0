"""Elo ratings, in whole points, so that what one player gains the other loses exactly."""

from typing import NamedTuple

from inarow_core import Outcome

FIRST_RATING = 1200
K_FACTOR = 32

_FIRST_PLAYERS_SCORE = {Outcome.FIRST_WINS: 1.0, Outcome.DRAW: 0.5, Outcome.SECOND_WINS: 0.0}


class Standing(NamedTuple):
    rating: int = FIRST_RATING
    wins: int = 0
    draws: int = 0
    losses: int = 0


def settle(first: Standing, second: Standing, outcome: Outcome) -> tuple[Standing, Standing]:
    """Both players' standings after a game between them."""
    score = _FIRST_PLAYERS_SCORE[outcome]
    expected = 1 / (1 + 10 ** ((second.rating - first.rating) / 400))
    gain = round(K_FACTOR * (score - expected))
    return _after_game(first, gain, score), _after_game(second, -gain, 1 - score)


def _after_game(standing: Standing, gain: int, score: float) -> Standing:
    return Standing(
        standing.rating + gain,
        standing.wins + (score == 1),
        standing.draws + (score == 0.5),
        standing.losses + (score == 0),
    )
