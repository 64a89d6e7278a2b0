"""Converts between the searches' scores, the solver's, and the public evaluation."""

from math import tanh

from inarow_core.referee import Position
from inarow_core.referee.geometry import geometry_of
from inarow_core.referee.goals import EFFECTS
from inarow_core.results import Candidate, Evaluation, Proof
from inarow_core.search.ranking import Scored
from inarow_core.search.scores import ESTIMATE_UNIT, PROVEN, WON

_SUREST_ESTIMATE = 0.99


def solver_score(position: Position, score: int) -> int:
    """A proven win or loss, from the searches' scale to the solver's."""
    size = (position.rules.cell_count + 2 - (WON - abs(score))) // 2
    return size if score > 0 else -size


def search_score(position: Position, score: int) -> int:
    """The reverse of solver_score. Who makes the last move tells its two last plies apart."""
    if score == 0:
        return 0
    mover_ends_it = (score > 0) == EFFECTS[position.rules.goal].line_wins
    last_ply = position.rules.cell_count + 2 - 2 * abs(score)
    last_ply -= (last_ply - position.ply - mover_ends_it) % 2
    return WON - last_ply if score > 0 else last_ply - WON


def evaluation_of(position: Position, move: Scored) -> Evaluation:
    if abs(move.score) >= PROVEN:
        return Evaluation(
            Proof.WIN if move.score > 0 else Proof.LOSS,
            WON - abs(move.score) - position.ply,
            move.exact,
            1.0 if move.score > 0 else -1.0,
            solver_score(position, move.score) if move.exact else None,
        )
    if move.exact:
        return Evaluation(Proof.DRAW, position.rules.cell_count - position.ply, True, 0.0, 0)
    estimate = round(_SUREST_ESTIMATE * tanh(move.score / ESTIMATE_UNIT), 4)
    return Evaluation(Proof.NONE, 0, False, estimate, None)


def candidate_of(position: Position, move: Scored) -> Candidate:
    cells = geometry_of(position.rules).cells
    variation = tuple([cells[index] for index in move.variation])
    return Candidate(variation[0], evaluation_of(position, move), variation)
