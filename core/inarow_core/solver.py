"""Exact scores, from one table and one set of books that all threads share."""

from collections.abc import Callable
from functools import lru_cache
from threading import Thread
from typing import NamedTuple

from inarow_core.books.bookcase import Bookcase
from inarow_core.referee import Outcome, Position, Rules
from inarow_core.results import Proof, SearchStats, Solution
from inarow_core.search.book_index import BookIndex
from inarow_core.search.control import Control, Stop
from inarow_core.search.layouts import CACHED_RULES, layout_of
from inarow_core.search.proof_table import Lease, ProofTable
from inarow_core.search.proving import solve
from inarow_core.search.searcher import Layout, Searcher

# A position that takes fewer nodes than this is solved before further threads would have started.
_NODES_ALONE = 20_000


class _Compiled(NamedTuple):
    layout: Layout
    lease: Lease
    books: BookIndex | None


class Solver:
    def __init__(self, table_bytes: int, bookcase: Bookcase) -> None:
        table = ProofTable(table_bytes)

        def compile_rules(rules: Rules) -> _Compiled:
            layout = layout_of(rules)
            lease = Lease(table, layout.key_bits, layout.cell_count)
            return _Compiled(layout, lease, bookcase.index_for(rules))

        self._compiled: Callable[[Rules], _Compiled] = lru_cache(CACHED_RULES)(compile_rules)

    def searcher(self, position: Position, control: Control) -> Searcher:
        layout, lease, books = self._compiled(position.rules)
        searcher = layout.searcher(position.stones, control)
        searcher.use_proofs(lease, books)
        return searcher

    def solve(self, position: Position, weak: bool, threads: int, control: Control) -> Solution:
        helper_nodes = 0
        if position.to_move is None:
            lower = upper = _final_score(position)
        elif threads == 1:
            lower, upper = solve(self.searcher(position, control), weak)
        else:
            lower, upper, helper_nodes = self._solve_together(position, weak, threads, control)
        if lower > 0 or upper < 0:
            proof = Proof.WIN if lower > 0 else Proof.LOSS
        else:
            proof = Proof.DRAW if lower == upper else Proof.NONE
        # A weak search may happen on the distance, but only with a warm table.
        exact = lower == upper and not (weak and lower)
        depth = 0 if proof is Proof.NONE else position.rules.cell_count - position.ply
        nodes = control.nodes + helper_nodes
        stats = SearchStats(depth, nodes, control.elapsed, control.timed_out)
        return Solution(proof, lower if exact else None, stats)

    def _solve_together(
        self, position: Position, weak: bool, threads: int, control: Control
    ) -> tuple[int, int, int]:
        """Every thread solves the same position. The table and its marks share out the work."""
        leader = self.searcher(position, control)
        control.begin_stage(_NODES_ALONE)
        lower, upper = solve(leader, weak)
        if control.nodes < _NODES_ALONE:
            return lower, upper, 0
        done = Stop()
        controls = [Control(None, done) for _ in range(threads - 1)]
        helpers = [self.searcher(position, helper_control) for helper_control in controls]
        for searcher in (leader, *helpers):
            searcher.in_team = True
        running = []
        try:
            for helper in helpers:
                thread = Thread(target=solve, args=(helper, weak), name="inarow-solver")
                thread.start()
                running.append(thread)
            control.begin_stage()
            lower, upper = solve(leader, weak)
        finally:
            done.set()
            for thread in running:
                thread.join()
        return lower, upper, sum(helper_control.nodes for helper_control in controls)


def _final_score(position: Position) -> int:
    """A finished game's score, for the side that would move next."""
    if position.outcome is Outcome.DRAW:
        return 0
    score = (position.rules.cell_count + 2 - position.ply) // 2
    return score if (position.outcome is Outcome.FIRST_WINS) == (position.ply % 2 == 0) else -score
