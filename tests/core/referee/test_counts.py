"""Exhaustive counts against published figures."""

from collections import Counter

import pytest

from inarow_core.referee import GameKind, Outcome, Position, Rules

# OEIS A212693; the finished positions are from markus7800/Connect4-Strong-Solver.
POSITIONS = [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275, 558186]
FINISHED = [0, 0, 0, 0, 0, 0, 0, 728, 1892, 19412]


@pytest.mark.parametrize("plies", [7, pytest.param(9, marks=pytest.mark.slow)])
def test_connect_four_positions_per_ply(plies):
    layer = {Position().stones: ""}
    positions, finished = [], []
    for ply in range(plies + 1):
        following = {}
        positions.append(len(layer))
        finished.append(0)
        for moves in layer.values():
            position = Position.from_moves(moves)
            finished[-1] += position.outcome is not Outcome.ONGOING
            for move in position.legal_moves if ply < plies else ():
                following[position.play(move).stones] = f"{moves}{move.column}"
        layer = following
    assert (positions, finished) == (POSITIONS[: plies + 1], FINISHED[: plies + 1])


def test_tic_tac_toe_positions_and_games():
    """OEIS A061526 to A061529."""
    layer = Counter([Position(Rules(GameKind.TIC_TAC_TOE))])
    positions, games = 0, Counter()
    while layer:
        following = Counter()
        positions += len(layer)
        for position, ways in layer.items():
            if position.to_move is None:
                games[position.outcome] += ways
            for move in position.legal_moves:
                following[position.play(move)] += ways
        layer = following
    assert positions == 5478
    assert games == {Outcome.FIRST_WINS: 131184, Outcome.SECOND_WINS: 77904, Outcome.DRAW: 46080}
    assert games.total() == 255168
