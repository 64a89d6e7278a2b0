"""The solver for misere with gravity, on boards of up to 64 cells."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from inarow_core.referee.geometry cimport MAX_SIDE
from inarow_core.referee.turn cimport cells_left, colour_to_move
from inarow_core.search.control cimport tick
from inarow_core.search.hashing cimport wide_key
from inarow_core.search.proof.book_index cimport NOT_IN_BOOK, own_book_score
from inarow_core.search.proof.table cimport (
    UNBOUNDED, Bounds, ProofView, bucket_of, prefetch, probe_bounds, store_bounds,
)
from inarow_core.search.searcher cimport solver_score
from .board cimport EMPTY
from .cell_sets cimport LINE_WORDS, bit, count_cells, lowest_bit, smallest_image
from .follow_up cimport (
    HOLDS, UNPROVEN, Columns, Side, add_stone, fill_columns, follow_up, lasts, playable,
)

cdef enum:
    # After this ply a mirror image is too seldom met to look for.
    SYMMETRIC_UP_TO = 8
    # With fewer empty cells, a position goes in the part of the table that the CPU's cache holds.
    MAIN_TABLE_FROM = 14


cdef struct Search:
    const Lines* lines
    const CellSets* sets
    const ProofView* table
    const ProofView* hot_table
    const Books* books
    Meter* meter
    Columns columns


# A position, for the side to move.
cdef struct Node:
    Side own, other
    wide_key key
    int ply, last_cell


cdef void set_up(
    Search* search, Node* node, const LineBoard* board, const CellSets* sets
) noexcept nogil:
    cdef int cell
    memset(search, 0, sizeof(Search))
    memset(node, 0, sizeof(Node))
    search.lines, search.sets = board.lines, sets
    fill_columns(&search.columns, board.lines.width, board.lines.height)
    memcpy(node.own.open_lines, sets.all_lines, sizeof(sets.all_lines))
    node.other, node.key, node.ply = node.own, board.key, board.ply
    for cell in range(board.lines.cell_count):
        if board.colour[cell] == colour_to_move(board.ply):
            add_stone(sets, &node.own, &node.other, cell)
        elif board.colour[cell] != EMPTY:
            add_stone(sets, &node.other, &node.own, cell)


cdef int prove_misere(
    const LineBoard* board, const CellSets* sets, ProofLease lease, const Books* books,
    Meter* meter, int target,
) noexcept nogil:
    cdef Search search
    cdef Node node
    set_up(&search, &node, board, sets)
    search.table, search.hot_table, search.meter = &lease.view, &lease.hot_view, meter
    search.books = books
    cdef Bounds known = plain_bounds(&search, &node)
    if tick(meter) or known.lower >= target:
        return known.lower
    return known.upper if known.upper < target else prove(&search, &node, target)


cdef inline uint64_t empty_cells(const Search* search, const Node* node) noexcept nogil:
    return search.sets.board & ~(node.own.stones | node.other.stones)


cdef inline uint64_t safe_moves(const Search* search, const Node* node) noexcept nogil:
    return playable(&search.columns, empty_cells(search, node)) & ~node.own.poisoned


cdef inline Bounds plain_bounds(const Search* search, const Node* node) noexcept nogil:
    """What the soonest possible end, and the follow-up rule, say of the score."""
    cdef int cells = search.lines.cell_count, score
    if node.ply == cells:
        return Bounds(0, 0)
    if not safe_moves(search, node):
        score = -solver_score(cells, node.ply + 1)
        return Bounds(score, score)
    cdef Bounds known = Bounds(
        -solver_score(cells, node.ply + 3), solver_score(cells, node.ply + 2)
    )
    cdef int last_ply = follow_up(search.sets, &search.columns, &node.own, &node.other)
    if last_ply != UNPROVEN:
        known.upper = 0 if last_ply == HOLDS else -solver_score(cells, last_ply)
    return known


cdef inline bint holds_out(const Search* search, const Node* node, int target) noexcept nogil:
    """Whether the side to move plainly lasts long enough for a target that is no win."""
    cdef int last_ply = search.lines.cell_count + 2 * target
    cdef int moves = (last_ply - node.ply + 1) // 2
    return lasts(search.sets, &search.columns, &node.own, empty_cells(search, node), moves)


cdef inline const ProofView* table_for(const Search* search, int ply) noexcept nogil:
    cdef int empty = cells_left(search.lines.cell_count, ply)
    return search.hot_table if empty < MAIN_TABLE_FROM else search.table


cdef inline wide_key table_key(const Search* search, const Node* node) noexcept nogil:
    if node.ply > SYMMETRIC_UP_TO:
        return node.key
    return smallest_image(
        search.sets, search.lines, search.sets.symmetry_count, node.own.stones | node.other.stones,
        node.own.stones if colour_to_move(node.ply) else node.other.stones,
    )


cdef inline int book_score(const Search* search, const Node* node) noexcept nogil:
    if node.ply > search.books.last_ply:
        return NOT_IN_BOOK
    cdef uint64_t key = book_key(search.sets, search.lines, node.own.stones, node.other.stones)
    return own_book_score(search.books, key)


cdef inline int crowding(const CellSets* sets, const Side* side, int cell) noexcept nogil:
    """A side's open lines through a cell: the nearer to full, the more each counts."""
    cdef uint64_t lines
    cdef int word, total = 0
    for word in range(LINE_WORDS):
        lines = side.open_lines[word] & sets.through[cell][word]
        while lines:
            total += 1 << 2 * count_cells(sets.lines[64 * word + lowest_bit(lines)] & side.stones)
            lines &= lines - 1
    return total


cdef inline int rank(const Search* search, const Node* node, const Node* child) noexcept nogil:
    """A move is best if it spoils none of the opponent's lines, and leads towards a follow-up.

    The weights gave the smallest proofs of seeded 7x6 positions.
    """
    cdef const Columns* columns = &search.columns
    cdef int cell = child.last_cell
    cdef uint64_t move = bit(cell), above = move << columns.width & search.sets.board
    cdef uint64_t poisoned = child.other.poisoned & ~node.own.poisoned & empty_cells(search, child)
    return (
        260 * (cell == node.last_cell + columns.width)
        + 180 * (above == 0)
        + 160 * (above & node.other.poisoned != 0)
        + 100 * (move & columns.top_parity != 0)
        - 100 * (move & node.other.poisoned != 0)
        - 180 * count_cells(poisoned & columns.top_parity)
        - 20 * count_cells(poisoned)
        - 10 * crowding(search.sets, &node.other, cell)
        - 2 * crowding(search.sets, &node.own, cell)
    )


cdef int prove(Search* search, const Node* node, int target) noexcept nogil:
    """For a position whose plain bounds leave the target open."""
    cdef Node children[MAX_SIDE]
    cdef int ranks[MAX_SIDE]
    cdef Node* child
    cdef Bounds reply
    cdef int64_t started = search.meter.nodes
    cdef const ProofView* table = table_for(search, node.ply)
    cdef const ProofView* next_table = table_for(search, node.ply + 1)
    cdef wide_key key = table_key(search, node)
    cdef uint64_t* bucket = bucket_of(table, key)
    cdef Bounds known = probe_bounds(table, bucket, key)
    cdef uint64_t moves = safe_moves(search, node)
    cdef int index, chosen, count = 0, best = -UNBOUNDED
    if known.lower >= target or known.upper < target:
        return known.lower if known.lower >= target else known.upper
    cdef int score = book_score(search, node)
    if score != NOT_IN_BOOK:
        return score
    if tick(search.meter):
        return 0
    if target <= 0 and holds_out(search, node, target):
        return target
    # Step 1. The children that the rules settle.
    while moves:
        child = &children[count]
        child.own, child.other = node.other, node.own
        child.ply, child.last_cell = node.ply + 1, lowest_bit(moves)
        child.key = node.key + search.lines.key_of[colour_to_move(node.ply)][child.last_cell]
        moves &= moves - 1
        prefetch(bucket_of(next_table, child.key))
        add_stone(search.sets, &child.other, &child.own, child.last_cell)
        reply = plain_bounds(search, child)
        if -reply.upper >= target:
            return -reply.upper
        if -reply.lower < target:
            best = max(best, -reply.lower)
        else:
            count += 1
    # Step 2. Those that the table settles.
    for index in range(count):
        child = &children[index]
        reply = probe_bounds(next_table, bucket_of(next_table, child.key), child.key)
        if -reply.upper >= target:
            best = -reply.upper
            break
        ranks[index] = rank(search, node, child)
    # Step 3. The others, until one reaches the target.
    while count and best < target:
        chosen = 0
        for index in range(1, count):
            if ranks[index] > ranks[chosen]:
                chosen = index
        best = max(best, -prove(search, &children[chosen], 1 - target))
        if search.meter.halted:
            return 0
        count -= 1
        children[chosen], ranks[chosen] = children[count], ranks[count]
    if best >= target:
        known.lower = best
    else:
        known.upper = best
    store_bounds(table, bucket, key, known, search.meter.nodes - started)
    return best
