from random import Random

import pytest

from inarow_core import GameKind, Goal, Grade, InputError, Position, Rules, Side, Topology
from tests.core.positions import assert_matches
from tests.reference import Game, move_values, value
from tests.reference.sampling import random_game


@pytest.mark.parametrize("goal", Goal)
@pytest.mark.parametrize("topology", Topology)
def test_grades_agree_with_minimax(bookless, topology, goal):
    rules = Rules(GameKind.TIC_TAC_TOE, topology, goal)
    positions = random_game(Random(f"{topology} {goal}"), rules)
    review = bookless.review(positions[-1], time_limit=60)
    assert not review.stats.timed_out
    assert [it.played.move for it in review.moves] == list(positions[-1].history)
    for position, found in zip(positions[:-1], review.moves, strict=True):
        best, by_move = value(Game.of(position)), move_values(Game.of(position))
        played = by_move[found.played.move]
        assert (found.ply, found.side) == (position.ply + 1, position.to_move)
        assert_matches(found.played.evaluation, position, played)
        assert_matches(found.best.evaluation, position, best)
        assert by_move[found.best.move] == best
        same_result = Grade.GOOD if played.result == best.result else Grade.BLUNDER
        assert found.grade is (Grade.BEST if played == best else same_result)


def test_a_connect_four_opening_is_graded_from_the_books(engine):
    first, second = engine.review(Position.from_moves("14"), time_limit=60).moves
    assert (first.grade, first.best.move.column) == (Grade.BLUNDER, 4)
    assert (second.side, second.grade) == (Side.SECOND, Grade.BEST)


def test_a_missed_block_is_a_blunder_where_nothing_can_be_solved(engine):
    game = Position.from_moves("h8 g8 i8 h9 j8 g9 k8 o1 l8", Rules(GameKind.GOMOKU))
    review = engine.review(game, time_limit=0.2)
    assert review.stats.timed_out
    missed = review.moves[-2]
    assert (missed.grade, str(missed.best.move)) == (Grade.BLUNDER, "l8")
    assert review.moves[-1].grade is Grade.BEST


def test_a_much_worse_estimate_is_a_mistake(engine):
    game = Position.from_moves("6 1 6 1 7 1 1 11 7 11", Rules(width=11, height=10))
    assert Grade.MISTAKE in [move.grade for move in engine.review(game, time_limit=0.001).moves]


def test_a_review_needs_moves(engine):
    assert engine.review(Position()).moves == ()
    with pytest.raises(InputError, match="not a board"):
        engine.review(Position.from_board("x../.../...", Rules(GameKind.TIC_TAC_TOE)))
