# One node of the solver on bitboards.
from libc.stdint cimport int64_t, uint64_t

from inarow_core.search.control cimport tick
from inarow_core.search.debug cimport invariant
from inarow_core.search.proof.book_index cimport (
    NOT_IN_BOOK, TWELVE_PLY, own_book_score, twelve_ply_score,
)
from inarow_core.search.proof.table cimport (
    Bounds, ProofView, bucket_of, busy_mark, busy_slot, load_word, prefetch, probe_bounds,
    store_bounds, store_word,
)
from inarow_core.search.scores cimport WON
from inarow_core.search.searcher cimport solver_score
from .keys cimport key_of
from .lanes cimport LANES, WIDTH, bits, lowest_bit, store_lanes
from .move_picker cimport MovePicker, any_untried, find_children, make_child, next_child
from .ranking cimport order_children
from .shape cimport Shape, cell_count
from .state cimport Search
from .tactics cimport Children, Node, is_undecided, place_stones

# An inline function cannot call itself, so it is handed the plain function that it is inlined in.
ctypedef int (*Prove)(Search*, const Node*, bits, int) noexcept nogil


# What the solver does at a node depends on its empty cells, which tell how large its subtree is.
cdef enum:
    TABLE_FROM = 10
    PROBE_CHILDREN_FROM = 11
    MAIN_TABLE_FROM = 17
    SHARE_FROM = 22


cdef inline int probe_books(const Search* search, const Node* node, bits key) noexcept nogil:
    if node.ply == TWELVE_PLY and search.books.twelve_ply_count:
        return twelve_ply_score(&search.books, node.own, node.filled)
    return own_book_score(&search.books, key)


cdef inline const ProofView* view_for(const Search* search, int empty) noexcept nogil:
    return &search.hot_view if empty < MAIN_TABLE_FROM else &search.view


cdef inline void find_keys(
    const Shape* shape, const ProofView* view, const Node* node, MovePicker* picker
) noexcept nogil:
    cdef Children children
    cdef unsigned columns = picker.untried
    cdef int column = 0
    while column < WIDTH(shape):
        if any_untried(picker, column):
            place_stones(shape, node, column, &children)
            store_lanes(&picker.keys[column], key_of(shape, children.own, children.filled))
        column += LANES
    while columns:
        prefetch(bucket_of(view, picker.keys[lowest_bit(columns)]))
        columns &= columns - 1


cdef inline int prove_node(
    Search* search, const Node* node, bits key, int target, Prove prove
) noexcept nogil:
    """Null-window search. The result is a lower bound if it is >= target, else an upper one."""
    cdef const Shape* shape = &search.shape
    cdef MovePicker picker
    cdef Node child
    cdef Bounds known, theirs
    cdef uint64_t* bucket = NULL
    cdef uint64_t mark = 0
    cdef int64_t started = search.meter.nodes
    cdef int empty = cell_count(shape) - node.ply
    cdef const ProofView* view = view_for(search, empty)
    cdef const ProofView* below = view_for(search, empty - 1)
    cdef int column, score, best = -WON
    cdef unsigned columns, deferred = 0
    cdef bint sharing = search.parallel and empty >= SHARE_FROM, has_started = False
    invariant(is_undecided(shape, node), "a decided position is being searched")

    # Step 1. With two cells left and a safe move, neither side can make a line.
    if tick(search.meter) or empty <= 2:
        return 0

    # Step 2. Mate distance pruning: no win comes before the third ply, no loss before the fourth.
    score = -solver_score(cell_count(shape), node.ply + 4)
    if score >= target:
        return score
    score = solver_score(cell_count(shape), node.ply + 3)
    if score < target:
        return score

    # Step 3. The table and the books. A node with one move is as cheap to pass through.
    if node.safe & (node.safe - 1) and empty >= TABLE_FROM:
        bucket = bucket_of(view, key)
        known = probe_bounds(view, bucket, key)
        if known.lower >= target:
            return known.lower
        if known.upper < target:
            return known.upper
    if node.ply <= search.books.last_ply and empty >= TABLE_FROM:
        score = probe_books(search, node, key)
        if score != NOT_IN_BOOK:
            return score

    # Step 4. Work out all children. One may win in three plies, or by the follow-up rule.
    if find_children(shape, node, &picker):
        return solver_score(cell_count(shape), node.ply + 3)
    if picker.winning and target <= 1:
        return 1
    if picker.holding and target <= 0:
        return 0
    score = solver_score(cell_count(shape), node.ply + 5)
    if score < target:
        return score

    # Step 5. Order the children, while their buckets are fetched.
    if empty > TABLE_FROM:
        find_keys(shape, below, node, &picker)
    order_children(shape, search.evaluators, node, &picker)

    # Step 6. Enhanced transposition cut-off: the table may already settle some children.
    columns = picker.untried if empty >= PROBE_CHILDREN_FROM else 0
    while columns:
        column = lowest_bit(columns)
        columns &= columns - 1
        theirs = probe_bounds(below, bucket_of(below, picker.keys[column]), picker.keys[column])
        if -theirs.upper >= target:
            best = -theirs.upper
            break
        if -theirs.lower < target:
            best = max(best, -theirs.lower)
            picker.untried ^= 1u << column

    # Step 7. The moves, until one reaches the target. Those that another thread is in go last.
    while best < target and picker.untried | deferred:
        if not picker.untried:
            picker.untried, deferred, sharing = deferred, 0, False
        column = next_child(&picker)
        if sharing:
            mark = busy_mark(picker.keys[column], target)
            if has_started and load_word(busy_slot(view, mark)) == mark:
                deferred |= 1u << column
                continue
            store_word(busy_slot(view, mark), mark)
            has_started = True
        make_child(shape, node, &picker, column, &child)
        score = -prove(search, &child, picker.keys[column], 1 - target)
        if sharing:
            store_word(busy_slot(view, mark), 0)
        if search.meter.halted:
            return 0
        best = max(best, score)

    # Step 8. Store the new bound.
    if bucket:
        if best >= target:
            known.lower = best
        else:
            known.upper = best
        store_bounds(view, bucket, key, known, search.meter.nodes - started)
    return best
