"""What a position is worth: solved exactly, or searched within a limit."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from inarow_core import Cell, Engine, Evaluation, Position, Proof

RESULTS = {Proof.WIN: 1, Proof.DRAW: 0, Proof.LOSS: -1}
_OPPOSITES = {Proof.WIN: Proof.LOSS, Proof.DRAW: Proof.DRAW, Proof.LOSS: Proof.WIN}


class Worth(NamedTuple):
    """For the side to move. The fields are those of an Evaluation."""

    proof: Proof
    score: int | None
    estimate: float


class Answer(NamedTuple):
    worth: Worth
    best: Cell | None
    """None when the solver gave only the position's score."""
    moves: dict[Cell, Worth]
    """Best first; empty unless every move was asked for."""
    timed_out: bool = False


@dataclass(frozen=True)
class Scorer:
    engine: Engine
    weak: bool
    every_move: bool
    workers: int
    depth: int | None
    time_limit: float | None

    def answer(self, position: Position, on_move: Callable[[Cell], None]) -> Answer:
        """`on_move` is told of each move that is about to be solved."""
        if self.depth is not None or self.time_limit is not None:
            return self._search(position)
        if not self.every_move:
            return Answer(self._solve(position), None, {})
        worths = {}
        for move in position.legal_moves:
            on_move(move)
            proof, score, estimate = self._solve(position.play(move))
            worths[move] = Worth(_OPPOSITES[proof], score and -score, -estimate or 0.0)
        ranked = sorted(worths, key=lambda move: -(worths[move].score or worths[move].estimate))
        return Answer(worths[ranked[0]], ranked[0], {move: worths[move] for move in ranked})

    def _solve(self, position: Position) -> Worth:
        solution = self.engine.solve(position, weak=self.weak, threads=self.workers)
        score = None if self.weak and solution.proof is not Proof.DRAW else solution.score
        return Worth(solution.proof, score, float(RESULTS[solution.proof]))

    def _search(self, position: Position) -> Answer:
        if not self.every_move:
            choice = self.engine.best_move(position, depth=self.depth, time_limit=self.time_limit)
            return Answer(_worth(choice.evaluation), choice.move, {}, choice.stats.timed_out)
        deepenings = self.engine.analyze(position, depth=self.depth, time_limit=self.time_limit)
        (last,) = deque(deepenings, maxlen=1)
        moves = {each.move: _worth(each.evaluation) for each in last.candidates}
        best = last.candidates[0].move
        return Answer(moves[best], best, moves, last.stats.timed_out)


def _worth(evaluation: Evaluation) -> Worth:
    return Worth(evaluation.proof, evaluation.score, evaluation.estimate)
