from random import Random

import pytest

from inarow_core import Cell, GameKind, Goal, Level, Outcome, Position, Proof, Rules, Side, Topology

LOWER_LEVELS = [Level.EASY, Level.NORMAL, Level.HARD]


def self_play(engine, level, seed):
    position = Position()
    while position.to_move:
        position = position.play(engine.best_move(position, level=level, seed=seed).move)
    return position.moves


@pytest.mark.parametrize("level", LOWER_LEVELS)
def test_games_vary_and_repeat_with_a_seed(engine, level):
    assert len({self_play(engine, level, None) for _ in range(10)}) >= 5
    assert self_play(engine, level, 2**32 - 1) == self_play(engine, level, 2**32 - 1)


def test_only_easy_overlooks_a_threat_and_only_sometimes(engine):
    position = Position.from_moves("41414")

    def blocks(level):
        moves = [engine.best_move(position, level=level, seed=seed).move for seed in range(100)]
        return moves.count(Cell(4, 4))

    assert 60 < blocks(Level.EASY) < 100
    assert blocks(Level.NORMAL) == blocks(Level.HARD) == 100


def test_perfect_play_beats_hard_with_either_colour(engine):
    def winner(perfect_side, seed):
        position = Position()
        while side := position.to_move:
            level = Level.PERFECT if side is perfect_side else Level.HARD
            position = position.play(engine.best_move(position, level=level, seed=seed).move)
        return position.outcome

    assert winner(Side.FIRST, 0) is Outcome.FIRST_WINS
    assert any(winner(Side.SECOND, seed) is Outcome.SECOND_WINS for seed in range(10))


def worst_result(engine, position, side, replies):
    """The worst that perfect play as `side` gets against `replies`: 1, 0 or -1."""
    if position.to_move is side:
        return worst_result(engine, position.play(engine.best_move(position).move), side, replies)
    if position.to_move:
        return min(
            worst_result(engine, position.play(it), side, replies) for it in replies(position)
        )
    if position.outcome is Outcome.DRAW:
        return 0
    return 1 if (position.outcome is Outcome.FIRST_WINS) == (side is Side.FIRST) else -1


@pytest.mark.parametrize("goal", Goal)
@pytest.mark.parametrize("topology", Topology)
def test_perfect_play_never_loses_a_small_game_that_it_can_hold(bookless, topology, goal):
    rng = Random(0)
    games = [
        (Rules(GameKind.TIC_TAC_TOE, topology, goal), lambda position: position.legal_moves),
        (
            Rules(topology=topology, goal=goal, width=4, height=4),
            lambda position: rng.sample(position.legal_moves, min(2, len(position.legal_moves))),
        ),
    ]
    for rules, replies in games:
        start = Position(rules)
        first = {Proof.WIN: 1, Proof.DRAW: 0, Proof.LOSS: -1}[bookless.solve(start).proof]
        for side, promised in ((Side.FIRST, first), (Side.SECOND, -first)):
            if promised >= 0:
                assert worst_result(bookless, start, side, replies) >= promised
