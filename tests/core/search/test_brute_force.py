"""Every search, with all its pruning, against plain minimax."""

from random import Random

import pytest

from inarow_core import Goal, Level, Proof, Rules, Topology
from tests.core.positions import (
    BUILDS,
    PROOFS,
    assert_matches,
    assert_playable,
    bitboard_rules,
    late_position,
    tense_position,
)
from tests.reference import Game, move_values, value
from tests.reference.sampling import random_rules


def check_endgame(engine, position):
    game = Game.of(position)
    expected, by_move = value(game), move_values(game)
    cells = position.rules.cell_count
    assert engine.solve(position).score == expected.score(cells), position
    assert engine.solve(position, weak=True).proof is PROOFS[expected.result], position
    for choice in (engine.best_move(position), engine.best_move(position, depth=cells)):
        assert_matches(choice.evaluation, position, expected)
        assert by_move[choice.move] == expected
        assert_playable(choice, position)
    for depth in (None, cells):
        *_, last = engine.analyze(position, depth=depth)
        assert {candidate.move for candidate in last.candidates} == set(position.legal_moves)
        for candidate in last.candidates:
            assert_matches(candidate.evaluation, position, by_move[candidate.move])
    for level in (Level.EASY, Level.NORMAL, Level.HARD):
        choice = engine.best_move(position, level=level, seed=position.ply)
        assert choice.evaluation.proof in (Proof.NONE, PROOFS[by_move[choice.move].result])


def endgames(rng, count, make_rules):
    while count:
        rules = make_rules()
        if position := late_position(rng, rules, 10 if rules.gravity else 7):
            count -= 1
            yield position


@pytest.mark.parametrize("goal", Goal)
@pytest.mark.parametrize("topology", Topology)
def test_endgames_under_any_rules(bookless, topology, goal):
    rng = Random(f"{topology} {goal}")
    for position in endgames(
        rng, 12, lambda: random_rules(rng, max_side=5, topology=topology, goal=goal)
    ):
        check_endgame(bookless, position)


@pytest.mark.parametrize("board_class", [64, 128])
@pytest.mark.parametrize("build", BUILDS)
def test_endgames_on_bitboards(engine_on, build, board_class):
    engine, rng = engine_on(build, board_class), Random(f"{build} {board_class}")
    for topology in Topology:
        for position in endgames(
            rng, 5, lambda topology=topology: bitboard_rules(rng, max_side=6, topology=topology)
        ):
            check_endgame(engine, position)


@pytest.mark.parametrize("goal", Goal)
@pytest.mark.parametrize("topology", Topology)
def test_a_depth_proves_all_that_lies_within_it(bookless, topology, goal):
    rng = Random(f"depth {topology} {goal}")
    for _ in range(10):
        rules = random_rules(rng, max_side=6, max_line_length=4, topology=topology, goal=goal)
        position = tense_position(rng, rules, rng.randint(2, rules.cell_count - 2))
        depth = rng.randint(1, 4 if len(position.legal_moves) < 8 else 2)
        choice = bookless.best_move(position, depth=depth)
        game = Game.of(position)
        if expected := value(game, depth):
            assert_matches(choice.evaluation, position, expected)
        else:
            assert move_values(game, depth)[choice.move] is None or (
                move_values(game, depth)[choice.move].result == 0
            )
            assert choice.stats.depth == depth or choice.evaluation.proof is not Proof.NONE
        assert_playable(choice, position)


@pytest.mark.parametrize("topology", Topology)
def test_trusting_estimates_misses_nothing_within_the_depth(bookless, topology):
    """Too deep for plain minimax, so the solver says how far off the end is."""
    rng, plies_seen = Random(f"futility {topology}"), set()
    for rules in [Rules(topology=topology), Rules(topology=topology, width=9, height=7)] * 50:
        position = tense_position(rng, rules, rng.randint(12, 26))
        if rules.cell_count - position.ply <= 26:
            expected = bookless.best_move(position).evaluation
            if 3 < (plies := expected.plies_to_end) <= 13:
                plies_seen.add(plies)
                assert bookless.best_move(position, depth=plies).evaluation == expected, position
    assert len(plies_seen) >= 4
