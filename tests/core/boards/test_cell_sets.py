"""The solver's rules for boards of up to 64 cells: blocking without gravity, and misère with it."""

from array import array
from random import Random

import pytest

from inarow_core import Engine, Goal, Position, Proof, Rules, Topology
from inarow_core.boards.lines.searcher import LineLayout
from inarow_core.boards.weights import line_weights
from inarow_core.search.control import Control
from inarow_core.search.proof.proving import reaches, solve
from inarow_core.search.proof.table import ProofLease, ProofTable
from tests.core.positions import late_position
from tests.reference import Game, value
from tests.reference.sampling import random_rules

BLOCKING = {"goal": Goal.NORMAL, "gravity": False}
MISERE = {"goal": Goal.MISERE, "gravity": True}


def searcher_at(position, cell_sets):
    weights = array("i", line_weights(position.rules))
    layout = LineLayout(position.rules, weights, cell_sets)
    searcher = layout.searcher(position.stones, Control())
    searcher.use_proofs(ProofLease(ProofTable(1 << 18), layout.key_bits, layout.cell_count), None)
    return searcher


def positions(rng, count, empty_cells, **fixed):
    while count:
        rules = random_rules(rng, max_side=8, **fixed)
        if position := late_position(rng, rules, empty_cells, tries=1):
            count -= 1
            yield position


def assert_scores(position, score, rng):
    """Asks about the targets in any order, since each leaves bounds in the table for the next."""
    searcher = searcher_at(position, cell_sets=True)
    targets = list(range(min(score, 0) - 3, max(score, 0) + 5))
    rng.shuffle(targets)
    for target in targets:
        assert reaches(searcher, target) == (score >= target), (position, target)


@pytest.mark.parametrize(("fixed", "empty_cells"), [(BLOCKING, 7), (MISERE, 10)])
@pytest.mark.parametrize("exact_length", [False, True])
@pytest.mark.parametrize("topology", Topology)
def test_scores_are_those_of_minimax(topology, exact_length, fixed, empty_cells):
    rng = Random(f"{topology} {exact_length}")
    fixed = fixed | {"topology": topology, "exact_length": exact_length}
    for position in positions(rng, 2, empty_cells, **fixed):
        assert_scores(position, value(Game.of(position)).score(position.rules.cell_count), rng)


@pytest.mark.parametrize(("fixed", "empty_cells"), [(BLOCKING, 17), (MISERE, 14)])
@pytest.mark.parametrize("topology", Topology)
def test_scores_are_those_of_the_line_tables(topology, fixed, empty_cells):
    rng, signs = Random(topology), set()
    for position in positions(rng, 30, empty_cells, topology=topology, **fixed):
        score, _ = solve(searcher_at(position, cell_sets=False), False)
        assert_scores(position, score, rng)
        signs.add((score > 0) - (score < 0))
    assert signs >= {0, 1}


def test_two_trades_do_not_fill_a_line_unseen():
    rules = Rules(topology=Topology.CYLINDER, width=5, height=4, gravity=False)
    assert reaches(searcher_at(Position.from_moves("d4 c4 b2", rules), cell_sets=True), 0) is False


@pytest.mark.parametrize("topology", Topology)
def test_small_empty_misere_boards_are_solved_alike(bookless, topology):
    for width, height in [(4, 4), (5, 4), (4, 5)]:
        board = Position(Rules(topology=topology, width=width, height=height, **MISERE))
        assert solve(searcher_at(board, cell_sets=False), False)[0] == bookless.solve(board).score


def five_in_a_row(side, topology=Topology.PLANE):
    return Position(Rules(topology=topology, width=side, height=side, line_length=5, gravity=False))


@pytest.mark.parametrize(
    "topology",
    [
        pytest.param(it, marks=pytest.mark.slow if it is Topology.PROJECTIVE else ())
        for it in Topology
    ],
)
def test_five_in_a_row_on_5x5_is_a_draw(bookless, topology):
    assert bookless.solve(five_in_a_row(5, topology)).proof is Proof.DRAW


def test_perfect_play_proves_a_draw_on_a_board_of_the_gomoku_player(bookless):
    choice = bookless.best_move(five_in_a_row(6), time_limit=60)
    assert (choice.evaluation.proof, choice.stats.timed_out) == (Proof.DRAW, False)


@pytest.mark.slow
def test_five_in_a_row_on_7x7_is_the_published_draw():
    assert Engine(books=False).solve(five_in_a_row(7)).proof is Proof.DRAW


def test_misere_connect_four_is_the_published_win_for_the_second_player(bookless):
    """Steele and Larremore's strategy: the rule proves each answer in the same column."""
    rng = Random(0)
    for _ in range(10):
        position = Position(Rules(goal=Goal.MISERE))
        while position.to_move:
            solution = bookless.solve(position, weak=True)
            assert solution.proof is Proof.LOSS and solution.stats.nodes <= 2
            move = rng.choice(position.legal_moves)
            position = position.play(move)
            if position.to_move:
                position = position.play(move._replace(row=move.row + 1))
        assert position.ply % 2 == 1


def test_the_first_analysis_already_has_the_misere_win(bookless):
    position = Position.from_moves("4", Rules(goal=Goal.MISERE))
    analysis = next(bookless.analyze(position))
    assert analysis.candidates[0].evaluation.proof is Proof.WIN
