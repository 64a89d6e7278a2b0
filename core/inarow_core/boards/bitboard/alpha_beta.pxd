# One node of the depth search on bitboards.
from libc.stdint cimport uint64_t

from inarow_core.search.control cimport tick
from inarow_core.search.debug cimport invariant
from inarow_core.search.depth.table cimport (
    DepthEntry, entry_for, folded, is_hit, settles, store_score,
)
from inarow_core.search.scores cimport WON
from .move_picker cimport MovePicker, find_children, make_child, next_child
from .ranking cimport estimate_children, estimate_of
from .shape cimport Shape, cell_count
from .state cimport Search
from .tactics cimport Node, is_undecided

# An inline function cannot call itself, so it is handed the plain function that it is inlined in.
ctypedef int (*AlphaBeta)(Search*, const Node*, int, int, int) noexcept nogil


cdef inline int search_node(
    Search* search, const Node* node, int depth, int alpha, int beta, AlphaBeta alpha_beta
) noexcept nogil:
    """Principal variation search, for a depth of at least 1."""
    cdef const Shape* shape = &search.shape
    cdef MovePicker picker
    cdef Node child
    cdef DepthEntry* entry = NULL
    cdef uint64_t key = 0
    cdef int empty = cell_count(shape) - node.ply
    cdef int column, score, best = -WON, best_column = -1, floor = alpha
    invariant(alpha < beta and depth >= 1, "the window is empty, or the depth below 1")
    invariant(is_undecided(shape, node), "a decided position is being searched")

    # Step 1. With two cells left and a safe move, neither side can make a line.
    if tick(search.meter) or empty <= 2:
        return 0

    # Step 2. Mate distance pruning: no win comes before the third ply, no loss before the fourth.
    if alpha >= WON - (node.ply + 3):
        return WON - (node.ply + 3)
    if beta <= node.ply + 4 - WON:
        return node.ply + 4 - WON

    # Step 3. The transposition table.
    if depth > 1:
        key = folded(node.own + node.filled)
        entry = entry_for(&search.depth_table, key)
        if is_hit(&search.depth_table, entry, key):
            if settles(entry, depth, alpha, beta):
                return entry.score
            best_column = entry.move

    # Step 4. Work out and estimate all children. One that has no safe move wins the game.
    if find_children(shape, node, &picker):
        return WON - (node.ply + 3)
    estimate_children(shape, search.evaluators, node, &picker)
    if best_column >= 0:
        picker.ranks[best_column] = WON

    # Step 5. The moves: the first with the whole window, the others with a null one at first.
    while picker.untried:
        column = next_child(&picker)
        make_child(shape, node, &picker, column, &child)
        if depth == 1:
            # A forced reply is searched on, so that no estimate is taken in mid-exchange.
            if child.safe & (child.safe - 1):
                return max(best, estimate_of(picker.ranks[column]))
            score = -alpha_beta(search, &child, 1, -beta, -floor)
        elif best == -WON:
            score = -alpha_beta(search, &child, depth - 1, -beta, -floor)
        else:
            score = -alpha_beta(search, &child, depth - 1, -floor - 1, -floor)
            if floor < score < beta:
                score = -alpha_beta(search, &child, depth - 1, -beta, -floor)
        if search.meter.halted:
            return 0
        if score > best:
            best = score
            if score > floor or best_column < 0:
                best_column = column
            floor = max(floor, score)
            if score >= beta:
                break
    if depth > 1:
        store_score(&search.depth_table, entry, key, depth, best, best_column, alpha, beta)
    return best
