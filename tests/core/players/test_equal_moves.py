"""At a depth and at perfect, a seed picks among equally good moves."""

from random import Random

import pytest

from inarow_core import GameKind, Position, Rules, Topology
from tests.reference.sampling import random_rules


def choices(engine, position, seeds=60, **strength):
    return [engine.best_move(position, seed=seed, **strength) for seed in range(seeds)]


def best_moves(engine, position, **strength):
    *_, analysis = engine.analyze(position, **strength)
    best = analysis.candidates[0].evaluation
    return best, {it.move for it in analysis.candidates if it.evaluation == best}


@pytest.mark.parametrize("strength", [{}, {"depth": 1}, {"depth": 3}, {"depth": 9}], ids=str)
def test_every_equal_move_is_played_and_no_other(bookless, strength):
    rng, ties = Random(3), 0
    for _ in range(25):
        position = Position(random_rules(rng, max_side=3))
        position = position.play(rng.choice(position.legal_moves))
        worth, equals = best_moves(bookless, position, **strength)
        found = choices(bookless, position, **strength)
        assert {it.move for it in found} == equals, position
        assert {it.evaluation for it in found} == {worth}
        ties += len(equals) > 1
    assert ties > 10


@pytest.mark.parametrize("moves", ["44444", "226744515337", "4453215546633"])
def test_perfect_connect_four_keeps_its_score_with_any_seed(engine, moves):
    position = Position.from_moves(moves)
    _, equals = best_moves(engine, position)
    found = [it.move for it in choices(engine, position, 30)]
    assert set(found) == equals
    assert [it.move for it in choices(engine, position, 30)] == found
    assert len({engine.best_move(position).move for _ in range(5)}) == 1


@pytest.mark.parametrize("topology", Topology)
def test_a_seed_keeps_to_the_books(engine, topology):
    position = Position(Rules(topology=topology))
    fixed = engine.best_move(position)
    for choice in choices(engine, position, 10):
        assert choice.evaluation == fixed.evaluation
        assert choice.stats.nodes < 2 * fixed.stats.nodes


def test_gomoku_picks_among_mirror_images(engine):
    position = Position.from_moves("h8", Rules(GameKind.GOMOKU))
    fixed, found = engine.best_move(position, depth=2), choices(engine, position, depth=2)
    assert len({it.move for it in found}) in (4, 8)

    def offsets(choice):
        return [sorted((abs(it.column - 8), abs(it.row - 8))) for it in choice.variation]

    assert all(offsets(it) == offsets(fixed) for it in found)
