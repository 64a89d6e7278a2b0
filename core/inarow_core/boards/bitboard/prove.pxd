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
from .calls cimport Calls
from .history cimport add_history, note_cutoff
from .keys cimport plain_key, smallest_image
from .lanes cimport (
    LANES, bits, first_lane, index_of, lanes, load_lanes, lowest_bit, splat, store_lanes,
)
from .move_picker cimport MovePicker, clear_ranks, has_choice, make_child, more_slots, next_child
from .pairing cimport NO_PAIRING, cells_reserved, count_lines
from .ranking cimport blend_in_network, has_network
from .shape cimport Shape, cell_count, empty_count
from .state cimport Search
from .static_order cimport rank_statically
from .tactics cimport Node, is_undecided, latest_win


# What the solver does at a node depends on its empty cells, which tell how large its subtree is.
cdef enum:
    TABLE_FROM = 10
    MAIN_TABLE_FROM = 19
    RANK_CUT_NODES_FROM = 21
    RANK_ALL_NODES_FROM = 24
    SHARE_FROM = 22
    # Up to this ply, symmetric images always share a key, so that one search helps the next.
    IMAGES_UNTIL = 14
    # A cut-off's history bonus, for each empty cell from TABLE_FROM on.
    BONUS_STEP = 300
    # What a defender's move gains in rank for each open line that it blocks.
    BLOCKED_LINE = 40


cdef inline bits book_key(const Shape* shape, const Node* node) noexcept nogil:
    cdef lanes key = plain_key(splat(node.own ^ node.filled), splat(node.filled))
    return first_lane(smallest_image(shape, key))


cdef inline lanes table_key(
    const Search* search, lanes last_mover, lanes filled, int ply
) noexcept nogil:
    cdef lanes key = plain_key(last_mover, filled)
    return smallest_image(&search.shape, key) if search.symmetric or ply <= IMAGES_UNTIL else key


cdef inline int probe_books(const Search* search, const Node* node) noexcept nogil:
    if node.ply == TWELVE_PLY and search.books.twelve_ply_count:
        return twelve_ply_score(&search.books, node.own, node.filled)
    return own_book_score(&search.books, book_key(&search.shape, node))


cdef inline const ProofView* view_for(const Search* search, int empty) noexcept nogil:
    return &search.hot_view if empty < MAIN_TABLE_FROM else &search.view


cdef inline void find_keys(
    const Search* search, const ProofView* view, const Node* node, MovePicker* picker
) noexcept nogil:
    cdef lanes moves, key
    cdef unsigned slots = picker.untried
    cdef int slot = 0
    while more_slots(picker, slot):
        moves = load_lanes(&picker.moves[slot])
        key = table_key(search, moves | splat(node.own), moves | splat(node.filled), node.ply + 1)
        store_lanes(&picker.keys[slot], key)
        slot += LANES
    while slots:
        prefetch(bucket_of(view, picker.keys[lowest_bit(slots)]))
        slots &= slots - 1


cdef inline int follow_up_bound(
    const Shape* shape, const MovePicker* picker, int target
) noexcept nogil:
    """A score that the follow-up rule guarantees: one that reaches the target, if it can."""
    cdef unsigned slots = picker.winning
    cdef int last_ply, score
    while slots:
        last_ply = latest_win(shape, picker.decisive[lowest_bit(slots)])
        score = solver_score(cell_count(shape), last_ply)
        if score >= target:
            return score
        slots &= slots - 1
    return 0 if picker.holding else -WON


cdef inline int pairing_bound(
    Calls calls, const Search* search, const Node* node, int target
) noexcept nogil:
    """A score that a pairing guarantees and that reaches the target, or -WON."""
    if target > 0 or not search.lines.every:
        return -WON
    # The attacker moves when the empty cells have this parity. With `last` of them left, it makes
    # the last move that could keep the defender from the target.
    cdef int parity = (empty_count(&search.shape, node.ply) - 1) & 1
    cdef int last = 2 * (1 - target) - parity
    cdef int reserved = cells_reserved(calls.extend, &search.shape, search.lines, node, last)
    return -WON if reserved == NO_PAIRING else -(max(reserved + parity - 1, 0) // 2)


cdef inline int probe_children(
    const ProofView* view, MovePicker* picker, int target
) noexcept nogil:
    """Drops the children that the table settles, and returns the best of their scores."""
    cdef unsigned slots = picker.untried
    cdef int slot, best = -WON
    cdef Bounds theirs
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        theirs = probe_bounds(view, bucket_of(view, picker.keys[slot]), picker.keys[slot])
        if -theirs.upper >= target:
            return -theirs.upper
        if -theirs.lower < target:
            best = max(best, -theirs.lower)
            picker.untried ^= 1u << slot
    return best


cdef inline void favour_blocks(
    const Search* search, const Node* node, MovePicker* picker
) noexcept nogil:
    """The fewer lines stay open, the sooner a pairing ends the proof."""
    cdef unsigned slots = picker.untried
    cdef int slot
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        picker.ranks[slot] += BLOCKED_LINE * count_lines(
            node.open_lines & search.lines.through[index_of(picker.moves[slot])]
        )


cdef inline void rank_children(
    Calls calls, const Search* search, const Node* node, MovePicker* picker, int target,
    bint expect_cut,
) noexcept nogil:
    """Statically, or by counts and the network where the subtree is worth their time."""
    cdef const Shape* shape = &search.shape
    cdef int empty = empty_count(shape, node.ply)
    if empty < (RANK_CUT_NODES_FROM if expect_cut else RANK_ALL_NODES_FROM):
        rank_statically(shape, node, picker)
    else:
        calls.rank_by_counts(shape, &search.evaluators.order, node, picker)
        if has_network(search.evaluators):
            blend_in_network(calls, shape, search.evaluators, node, picker, target)
        if target <= 0:
            favour_blocks(search, node, picker)
    add_history(shape, &search.history, node, picker)


cdef inline int prove_node(
    Calls calls, Search* search, const Node* node, bits key, int target, bint expect_cut
) noexcept nogil:
    """Null-window search. The result is a lower bound if it is >= target, else an upper one.

    The caller expects a node to be a cut node, where one move reaches the target, or else an all
    node, where every move must be refuted. Order matters less at an all node.

    The attacker is the side whose target is a win, and the defender the other.
    """
    cdef const Shape* shape = &search.shape
    cdef MovePicker picker
    cdef Node child
    cdef Bounds known
    cdef uint64_t* bucket = NULL
    cdef uint64_t mark = 0
    cdef int64_t started = search.meter.nodes
    cdef int empty = empty_count(shape, node.ply)
    cdef const ProofView* view = view_for(search, empty)
    cdef const ProofView* below = view_for(search, empty - 1)
    cdef int slot = 0, score, bonus, best = -WON
    cdef unsigned failed = 0, deferred = 0
    cdef bint sharing = search.parallel and empty >= SHARE_FROM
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
        score = probe_books(search, node)
        if score != NOT_IN_BOOK:
            return score

    # Step 4. A pairing may hold the attacker off for long enough.
    score = pairing_bound(calls, search, node, target)
    if score >= target:
        return score

    # Step 5. Work out all children. One may win in three plies, or by the follow-up rule.
    if calls.find_children(shape, node, &picker):
        return solver_score(cell_count(shape), node.ply + 3)
    score = follow_up_bound(shape, &picker, target)
    if score >= target:
        return score
    score = solver_score(cell_count(shape), node.ply + 5)
    if score < target:
        return score

    # Step 6. Rank the children while their buckets are fetched.
    if empty > TABLE_FROM:
        find_keys(search, below, node, &picker)
    if has_choice(&picker):
        rank_children(calls, search, node, &picker, target, expect_cut)
    else:
        clear_ranks(&picker)

    # Step 7. Enhanced transposition cut-off: the table may already settle some children.
    if empty > TABLE_FROM:
        best = probe_children(below, &picker, target)

    # Step 8. The moves, until one reaches the target. Those that another thread is in go last.
    while best < target and picker.untried | deferred:
        if not picker.untried:
            picker.untried, deferred, sharing = deferred, 0, False
        slot = next_child(&picker)
        if sharing:
            mark = busy_mark(picker.keys[slot], target)
            if failed and load_word(busy_slot(view, mark)) == mark:
                deferred |= 1u << slot
                continue
            store_word(busy_slot(view, mark), mark)
        make_child(node, &picker, slot, &child)
        child.open_lines = node.open_lines
        if target <= 0:
            child.open_lines &= ~search.lines.through[child.last_move]
        score = -calls.prove(
            search, &child, picker.keys[slot], 1 - target, failed or not expect_cut
        )
        if sharing:
            store_word(busy_slot(view, mark), 0)
        if search.meter.halted:
            return 0
        best = max(best, score)
        if best >= target and bucket:
            bonus = BONUS_STEP * (empty + 1 - TABLE_FROM)
            note_cutoff(shape, &search.history, node, &picker, slot, failed, bonus)
        failed |= 1u << slot

    # Step 9. Store the new bound.
    if bucket:
        if best >= target:
            known.lower = best
        else:
            known.upper = best
        store_bounds(view, bucket, key, known, search.meter.nodes - started)
    return best
