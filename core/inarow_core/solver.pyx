"""Exact scores, from one table and one set of books that all threads share.

This is Cython because an endgame takes less time to solve than Python would spend around it.
"""

from functools import lru_cache
from threading import Thread

from inarow_core.referee import Outcome
from inarow_core.results import Proof, SearchStats, Solution
from inarow_core.search.layouts import CACHED_RULES, layout_of
from inarow_core.search.proving import solve

from cpython.object cimport PyObject_GenericSetAttr

from inarow_core.search.control cimport Control, Stop, now
from inarow_core.search.proof_table cimport Lease, ProofTable
from inarow_core.search.searcher cimport Layout, Searcher, solver_score

cdef enum:
    # A position that takes fewer nodes is solved before further threads would have started.
    NODES_ALONE = 20_000

cdef object NONE = Proof.NONE, WIN = Proof.WIN, DRAW = Proof.DRAW, LOSS = Proof.LOSS


cdef class Solver:
    cdef object compiled

    def __cinit__(self, size_t table_bytes, bookcase):
        table = ProofTable(table_bytes)

        def compile_rules(rules):
            layout = layout_of(rules)
            lease = Lease(table, layout.key_bits, layout.cell_count)
            return layout, lease, bookcase.index_for(rules)

        self.compiled = lru_cache(CACHED_RULES)(compile_rules)

    cpdef Searcher searcher(self, position, Control control):
        cdef Layout layout
        layout, lease, books = self.compiled(position.rules)
        cdef Searcher searcher = layout.searcher(position.stones, control)
        searcher.lease, searcher.books = lease, books
        return searcher

    def solve(self, position, bint weak, int threads, time_limit, Stop stop):
        cdef Control control = Control.__new__(Control, time_limit, stop)
        cdef int lower, upper
        if position.to_move is None:
            lower = upper = final_score(position)
        elif threads == 1:
            lower, upper = solve(self.searcher(position, control), weak)
        else:
            lower, upper = self.solve_together(position, weak, threads, control)
        proof = WIN if lower > 0 else LOSS if upper < 0 else DRAW if lower == upper else NONE
        # A weak search may happen on the distance, but that depends on what the table held.
        score = lower if lower == upper and not (weak and lower) else None
        depth = 0 if proof is NONE else <int>position.rules.cell_count - <int>position.ply
        stats = filled(
            SearchStats,
            (depth, control.meter.nodes, now() - control.started, control.meter.timed_out),
        )
        return filled(Solution, (proof, score, stats))

    cdef tuple solve_together(self, position, bint weak, int threads, Control control):
        """Every thread solves the same position. The table and its marks share out the work."""
        cdef Searcher leader = self.searcher(position, control), helper
        control.begin_stage(NODES_ALONE)
        bounds = solve(leader, weak)
        if control.meter.timed_out or not control.meter.halted:
            return bounds
        done, running = Stop(), []
        try:
            for _ in range(threads - 1):
                helper = self.searcher(position, Control(None, done))
                helper.in_team = leader.in_team = True
                thread = Thread(target=solve, args=(helper, weak), name="inarow-solver")
                thread.start()
                running.append((thread, helper))
            control.begin_stage()
            return solve(leader, weak)
        finally:
            done.set()
            for thread, helper in running:
                thread.join()
                control.meter.nodes += helper.meter.nodes


cdef object filled(type kind, tuple values):
    """A frozen dataclass, made without its slow __init__."""
    cdef tuple names = kind.__match_args__
    cdef Py_ssize_t index
    made = object.__new__(kind)
    for index in range(len(names)):
        PyObject_GenericSetAttr(made, names[index], values[index])
    return made


cdef int final_score(position):
    """A finished game's score, for the side that would move next."""
    if position.outcome is Outcome.DRAW:
        return 0
    cdef int score = solver_score(position.rules.cell_count, position.ply)
    return score if (position.outcome is Outcome.FIRST_WINS) == (position.ply % 2 == 0) else -score
