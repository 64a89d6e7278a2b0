"""Grades the moves of a game."""

from collections.abc import Callable
from typing import NamedTuple

from inarow_core.referee import Cell, InputError, Position, Side
from inarow_core.results import Evaluation, Grade, MoveReview, Proof, Review, SearchStats
from inarow_core.scoring import candidate_of
from inarow_core.search.control import Control, Stop
from inarow_core.search.ranking import Ranking

# An estimate this far below the best one is a mistake. The whole range is 2.
_MISTAKE = 0.4
_PASSES = 3

Examine = Callable[[Position, int, Control], Ranking]
"""Ranks the best move first, and the played one, given by its cell index, somewhere."""


class _Finding(NamedTuple):
    review: MoveReview
    depth: int
    timed_out: bool


def review_game(game: Position, examine: Examine, clock: Control, stop: Stop | None) -> Review:
    history = game.history
    if history is None:
        raise InputError(
            "a review needs the game's moves; give moves or a history, not a board or grid.",
            "position",
            "NO_HISTORY",
        )
    positions = [Position(game.rules)]
    for move in history:
        positions.append(positions[-1].play(move))

    # The late moves go first: they are quick, leave their time to the others, and their proofs
    # help with the earlier ones. Time left over goes to the moves that are still unproven.
    findings: dict[int, _Finding] = {}
    unfinished = list(range(len(history)))
    nodes = 0
    for _ in range(_PASSES):
        for left, ply in reversed(list(enumerate(unfinished, 1))):
            control = Control(clock.remaining / left, stop)
            finding = _examine(positions[ply], history[ply], examine, control)
            nodes += control.nodes
            if ply not in findings or not finding.timed_out or finding.depth > findings[ply].depth:
                findings[ply] = finding
        mean_share = clock.elapsed / max(len(history), 1)
        unfinished = [ply for ply in unfinished if findings[ply].timed_out]
        if clock.remaining < mean_share * len(unfinished) or (stop and stop.is_set()):
            break

    depth = min((findings[ply].depth for ply in unfinished), default=len(history))
    stats = SearchStats(depth, nodes, clock.elapsed, bool(unfinished))
    return Review(tuple(findings[ply].review for ply in range(len(history))), stats)


def _examine(position: Position, move: Cell, examine: Examine, control: Control) -> _Finding:
    cell = (move.row - 1) * position.rules.width + move.column - 1
    ranking = examine(position, cell, control)
    played = next(scored for scored in ranking.moves if scored.variation[0] == cell)
    best = ranking.moves[0] if ranking.moves[0].score > played.score else played
    played_candidate, best_candidate = candidate_of(position, played), candidate_of(position, best)
    review = MoveReview(
        ply=position.ply + 1,
        side=Side.SECOND if position.ply % 2 else Side.FIRST,
        played=played_candidate,
        best=best_candidate,
        grade=Grade.BEST
        if best is played
        else _grade(played_candidate.evaluation, best_candidate.evaluation),
    )
    return _Finding(review, ranking.depth, control.timed_out)


def _grade(played: Evaluation, best: Evaluation) -> Grade:
    if played.proof is best.proof and best.proof is not Proof.NONE:
        return Grade.GOOD
    if played.proof is Proof.LOSS or (played.proof is Proof.DRAW and best.proof is Proof.WIN):
        return Grade.BLUNDER
    return Grade.MISTAKE if best.estimate - played.estimate >= _MISTAKE else Grade.GOOD
