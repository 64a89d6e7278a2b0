"""The yardstick itself, against published and separately computed values."""

import pytest

from tests.reference import DRAW, LOSS, WIN, Game, Value, Variant, move_values, value

DRAWN = Value(DRAW, 9)
THREE_BY_THREE = {
    "PLANE": (DRAWN, DRAWN, Value(WIN, 6)),
    "CYLINDER": (Value(WIN, 7), Value(WIN, 8), Value(LOSS, 5)),
    "MOBIUS": (Value(WIN, 5), DRAWN, Value(LOSS, 5)),
    "TORUS": (Value(WIN, 7), Value(WIN, 8), Value(LOSS, 5)),
    "KLEIN": (Value(WIN, 5), Value(WIN, 8), Value(LOSS, 5)),
    "PROJECTIVE": (Value(WIN, 5), Value(WIN, 8), Value(LOSS, 5)),
}


def empty(topology="PLANE", goal="NORMAL"):
    return Game(Variant(3, 3, 3, topology=topology, goal=goal))


@pytest.mark.parametrize("topology", THREE_BY_THREE)
def test_three_by_three_values(topology):
    found = tuple(value(empty(topology, goal)) for goal in ("NORMAL", "MISERE", "NOTAKTO"))
    assert found == THREE_BY_THREE[topology]


@pytest.mark.parametrize(("topology", "last_ply"), [("TORUS", 7), ("KLEIN", 5)])
def test_every_first_move_wins(topology, last_ply):
    assert set(move_values(empty(topology)).values()) == {Value(WIN, last_ply)}


def test_only_the_centre_wins_notakto():
    """Plambeck and Whitehead, arXiv 1301.1672."""
    values = move_values(empty(goal="NOTAKTO"))
    assert [move for move, found in values.items() if found.result == WIN] == [(2, 2)]


def test_klein_bottle_puzzle():
    values = move_values(empty("KLEIN").play((1, 2)).play((1, 3)))
    wins = {move: found.last_ply for move, found in values.items() if found.result == WIN}
    assert wins == {(1, 1): 5, (2, 3): 5, (3, 3): 5, (2, 1): 7, (3, 1): 7}
    assert values[2, 2].result == values[3, 2].result == LOSS


def test_a_depth_proves_only_what_it_reaches():
    assert [value(empty("KLEIN"), depth) for depth in (4, 5)] == [None, Value(WIN, 5)]
    assert [value(empty(), depth) for depth in (8, 9, 50)] == [None, DRAWN, DRAWN]
