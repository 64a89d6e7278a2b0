from random import Random

import pytest

from inarow_core import Cell, GameKind, Goal, Level, Position, Proof, Rules, Topology
from tests import published
from tests.core.positions import BUILDS

needs_data = pytest.mark.skipif(bool(published.MISSING), reason=published.MISSING or "")
WINNERS = {Proof.WIN: "first", Proof.LOSS: "second", Proof.DRAW: "draw"}
DRAW = ("draw", 9)
# Normal, misère and Notakto: the winner and the last ply.
THREE_BY_THREE = {
    Topology.PLANE: (DRAW, DRAW, ("first", 6)),
    Topology.CYLINDER: (("first", 7), ("first", 8), ("second", 5)),
    Topology.MOBIUS: (("first", 5), DRAW, ("second", 5)),
    Topology.TORUS: (("first", 7), ("first", 8), ("second", 5)),
    Topology.KLEIN: (("first", 5), ("first", 8), ("second", 5)),
    Topology.PROJECTIVE: (("first", 5), ("first", 8), ("second", 5)),
}


def result_of(evaluation):
    assert evaluation.distance_exact
    return WINNERS[evaluation.proof], evaluation.plies_to_end


def final_candidates(engine, position):
    *_, last = engine.analyze(position)
    return sorted(last.candidates, key=lambda candidate: candidate.move)


@pytest.mark.parametrize("depth", [9, None])
@pytest.mark.parametrize("goal", Goal)
@pytest.mark.parametrize("topology", Topology)
def test_three_by_three(bookless, topology, goal, depth):
    position = Position(Rules(GameKind.TIC_TAC_TOE, topology, goal))
    choice = bookless.best_move(position, depth=depth)
    assert result_of(choice.evaluation) == THREE_BY_THREE[topology][goal - 1]


@pytest.mark.parametrize(("topology", "last_ply"), [(Topology.TORUS, 7), (Topology.KLEIN, 5)])
def test_any_first_move_wins_wrapped_tic_tac_toe(bookless, topology, last_ply):
    candidates = final_candidates(bookless, Position(Rules(GameKind.TIC_TAC_TOE, topology)))
    assert [result_of(move.evaluation) for move in candidates] == [("first", last_ply)] * 9


def test_only_the_centre_wins_notakto(bookless):
    position = Position(Rules(GameKind.TIC_TAC_TOE, goal=Goal.NOTAKTO))
    candidates = final_candidates(bookless, position)
    assert [move.move for move in candidates if move.evaluation.proof is Proof.WIN] == [Cell(2, 2)]


def test_the_klein_bottle_puzzle(bookless):
    position = Position.from_moves("a2 a3", Rules(GameKind.TIC_TAC_TOE, Topology.KLEIN))
    found = {str(move.move): move.evaluation for move in final_candidates(bookless, position)}
    wins = {move: 2 + it.plies_to_end for move, it in found.items() if it.proof is Proof.WIN}
    assert wins == {"a1": 5, "b3": 5, "c3": 5, "b1": 7, "c1": 7}
    assert found["b2"].proof is found["c2"].proof is Proof.LOSS


STRENGTHS = [{"depth": depth} for depth in (1, 2, 3, 9)] + [{"level": level} for level in Level]


@pytest.mark.parametrize("strength", STRENGTHS, ids=str)
def test_a_win_goes_before_a_block(bookless, strength):
    position = Position.from_board("xo./xx./o.o", Rules(GameKind.TIC_TAC_TOE))
    for seed in range(20):
        assert str(bookless.best_move(position, seed=seed, **strength).move) == "c2"


@pytest.mark.parametrize("strength", STRENGTHS, ids=str)
def test_a_move_is_given_when_every_move_loses(engine, strength):
    position = Position.from_moves("44556")
    choice = engine.best_move(position, **strength)
    assert choice.move in position.legal_moves
    assert (choice.evaluation.proof, choice.evaluation.plies_to_end) == (Proof.LOSS, 2)


def test_the_seven_first_moves(engine):
    scores = [move.evaluation.score for move in final_candidates(engine, Position())]
    assert scores == [-2, -1, 0, 1, 0, -1, -2]


def test_a_position_that_another_book_got_wrong(engine, bookless):
    position = Position.from_moves("226744515337")
    for solver in (engine, bookless):
        assert solver.solve(position).score == 7
        scores = [move.evaluation.score for move in final_candidates(solver, position)]
        assert scores == [-1, 0, -1, 7, 6, -2, 0]


@needs_data
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("name", published.PONS_SETS[:-1])
def test_pons_scores(engine_on, build, name):
    engine = engine_on(build, hash_mb=16)
    for moves, score in Random(build).sample(
        published.pons_set(name), 8 if name == "L1_R2" else 100
    ):
        assert engine.solve(Position.from_moves(moves)).score == score, moves


@needs_data
def test_pons_openings_with_books(engine):
    for moves, score in Random(0).sample(published.pons_set("L1_R3"), 200):
        position = Position.from_moves(moves)
        choice = engine.best_move(position)
        assert choice.evaluation.score == score, moves
        assert engine.solve(position.play(choice.move)).score == -score, moves


@needs_data
@pytest.mark.parametrize(
    ("width", "height"), [(w, h) for w in (4, 5, 6, 7) for h in (4, 5, 6) if (w, h) != (7, 6)]
)
def test_winner_and_last_ply_by_size(bookless, width, height):
    choice = bookless.best_move(Position(Rules(width=width, height=height)))
    assert result_of(choice.evaluation) == published.values_by_size()[width, height]
