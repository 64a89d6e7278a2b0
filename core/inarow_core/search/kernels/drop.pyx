"""The depth search and the solver on bitboards, for drop games in which a line wins.

This one source is compiled for each board class and CPU build; see lanes.h. Both searches work out
all of a node's children in one pass over the columns, and hand each child its threats.
"""

cimport cython
from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.string cimport memcpy

from inarow_core.search.bitboard cimport Shape, cell_count, completing_cells, playable, stride
from inarow_core.search.book_index cimport (
    NOT_IN_BOOK, TWELVE_PLY, Library, own_book_score, twelve_ply_score,
)
from inarow_core.search.buffers cimport address_of
from inarow_core.search.control cimport Control, Meter, tick
from inarow_core.search.depth_table cimport (
    Entry, Memo, entry_for, folded, holds, record, settles,
)
from inarow_core.search.drop_brood cimport Brood, any_waiting, find_children, next_child, visit
from inarow_core.search.drop_key cimport key_of
from inarow_core.search.drop_ranking cimport (
    Judge, estimate_alone, estimate_children, estimate_of, order_children,
)
from inarow_core.search.drop_setup cimport draw_shape, find_starts
from inarow_core.search.drop_tactics cimport Children, Node, place_stones, safe_moves
from inarow_core.search.lanes cimport (
    LANES, MAX_PLIES, WIDTH, bits, count_bits, first_lane, lowest_bit, splat, store_lanes,
)
from inarow_core.search.network cimport NETWORK_BITS, Network
from inarow_core.search.proof_table cimport (
    Bounds, Shelf, bucket_of, claim_of, load_word, mark_of, prefetch, recall, remember, store_word,
)
from inarow_core.search.scale cimport WON
from inarow_core.search.searcher cimport (
    DRAWS, GOES_ON, WINS, Layout, Result, Searcher, decided_bound, decided_score, solver_score,
)

# What the solver does at a node depends on its empty cells, which tell how large its subtree is.
cdef enum:
    TABLE_FROM = 10
    PROBE_CHILDREN_FROM = 11
    MAIN_TABLE_FROM = 17
    SHARE_FROM = 22


cdef struct Search:
    Shape shape
    const Judge* judge
    Meter* meter
    Memo memo
    Shelf shelf, hot_shelf
    Library library
    bint in_team


cdef int look(Search* search, const Node* node, int depth, int alpha, int beta) noexcept nogil:
    """Principal variation search, for a depth of at least 1."""
    cdef const Shape* shape = &search.shape
    cdef Brood brood
    cdef Node child
    cdef Entry* entry = NULL
    cdef uint64_t key = 0
    cdef int empty = cell_count(shape) - node.ply
    cdef int column, score, best = -WON, best_column = -1, floor = alpha
    if tick(search.meter) or empty <= 2:
        return 0
    if alpha >= WON - (node.ply + 3):
        return WON - (node.ply + 3)
    if beta <= node.ply + 4 - WON:
        return node.ply + 4 - WON
    if depth > 1:
        key = folded(node.own + node.filled)
        entry = entry_for(&search.memo, key)
        if holds(&search.memo, entry, key):
            if settles(entry, depth, alpha, beta):
                return entry.score
            best_column = entry.move
    if find_children(shape, node, &brood):
        return WON - (node.ply + 3)
    estimate_children(shape, search.judge, node, &brood)
    if best_column >= 0:
        brood.ranks[best_column] = WON

    while brood.waiting:
        column = next_child(&brood)
        visit(shape, node, &brood, column, &child)
        if depth == 1:
            # A forced reply is searched on, so that no estimate is taken in mid-exchange.
            if child.safe & (child.safe - 1):
                return max(best, estimate_of(brood.ranks[column]))
            score = -look(search, &child, 1, -beta, -floor)
        elif best == -WON:
            score = -look(search, &child, depth - 1, -beta, -floor)
        else:
            score = -look(search, &child, depth - 1, -floor - 1, -floor)
            if floor < score < beta:
                score = -look(search, &child, depth - 1, -beta, -floor)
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
        record(&search.memo, entry, key, depth, best, best_column, alpha, beta)
    return best


cdef int consult_books(const Search* search, const Node* node, bits key) noexcept nogil:
    if node.ply == TWELVE_PLY and search.library.twelve_ply_count:
        return twelve_ply_score(&search.library, node.own, node.filled)
    return own_book_score(&search.library, key)


cdef inline const Shelf* shelf_for(const Search* search, int empty) noexcept nogil:
    return &search.hot_shelf if empty < MAIN_TABLE_FROM else &search.shelf


cdef inline void find_keys(
    const Shape* shape, const Shelf* shelf, const Node* node, Brood* brood
) noexcept nogil:
    cdef Children children
    cdef unsigned columns = brood.waiting
    cdef int column = 0
    while column < WIDTH(shape):
        if any_waiting(brood, column):
            place_stones(shape, node, column, &children)
            store_lanes(&brood.keys[column], key_of(shape, children.own, children.filled))
        column += LANES
    while columns:
        prefetch(bucket_of(shelf, brood.keys[lowest_bit(columns)]))
        columns &= columns - 1


cdef int prove(Search* search, const Node* node, bits key, int target) noexcept nogil:
    """Null-window search. The result is a lower bound if it is >= target, else an upper one."""
    cdef const Shape* shape = &search.shape
    cdef Brood brood
    cdef Node child
    cdef Bounds known, theirs
    cdef uint64_t* bucket = NULL
    cdef uint64_t mark = 0
    cdef int64_t started = search.meter.nodes
    cdef int empty = cell_count(shape) - node.ply
    cdef const Shelf* shelf = shelf_for(search, empty)
    cdef const Shelf* below = shelf_for(search, empty - 1)
    cdef int column, score, best = -WON
    cdef unsigned columns, put_off = 0
    cdef bint sharing = search.in_team and empty >= SHARE_FROM, polite = False
    if tick(search.meter) or empty <= 2:
        return 0
    score = -solver_score(cell_count(shape), node.ply + 4)
    if score >= target:
        return score
    score = solver_score(cell_count(shape), node.ply + 3)
    if score < target:
        return score
    # A node with one move is as cheap to pass through as to look up.
    if node.safe & (node.safe - 1) and empty >= TABLE_FROM:
        bucket = bucket_of(shelf, key)
        known = recall(shelf, bucket, key)
        if known.lower >= target:
            return known.lower
        if known.upper < target:
            return known.upper
    if node.ply <= search.library.last_ply and empty >= TABLE_FROM:
        score = consult_books(search, node, key)
        if score != NOT_IN_BOOK:
            return score

    if find_children(shape, node, &brood):
        return solver_score(cell_count(shape), node.ply + 3)
    if brood.winning and target <= 1:
        return 1
    if brood.holding and target <= 0:
        return 0
    score = solver_score(cell_count(shape), node.ply + 5)
    if score < target:
        return score

    if empty > TABLE_FROM:
        find_keys(shape, below, node, &brood)
    order_children(shape, search.judge, node, &brood)
    # A child that is already known to be good enough saves searching its elder siblings.
    columns = brood.waiting if empty >= PROBE_CHILDREN_FROM else 0
    while columns:
        column = lowest_bit(columns)
        columns &= columns - 1
        theirs = recall(below, bucket_of(below, brood.keys[column]), brood.keys[column])
        if -theirs.upper >= target:
            best = -theirs.upper
            break
        if -theirs.lower < target:
            best = max(best, -theirs.lower)
            brood.waiting ^= 1u << column

    while best < target and brood.waiting | put_off:
        if not brood.waiting:
            brood.waiting, put_off, sharing = put_off, 0, False
        column = next_child(&brood)
        if sharing:
            mark = mark_of(brood.keys[column], target)
            if polite and load_word(claim_of(shelf, mark)) == mark:
                put_off |= 1u << column
                continue
            store_word(claim_of(shelf, mark), mark)
            polite = True
        visit(shape, node, &brood, column, &child)
        score = -prove(search, &child, brood.keys[column], 1 - target)
        if sharing:
            store_word(claim_of(shelf, mark), 0)
        if search.meter.halted:
            return 0
        best = max(best, score)

    if bucket:
        if best >= target:
            known.lower = best
        else:
            known.upper = best
        remember(shelf, bucket, key, known, search.meter.nodes - started)
    return best


cdef class DropLayout(Layout):
    cdef Shape shape
    cdef Judge judge
    cdef object network_weights

    def __cinit__(self, rules, weights, network_weights):
        cdef size_t size = sizeof(self.judge.estimate.weights)
        cdef const char* source = <const char*>address_of(weights, 2 * size)
        self.cell_count = rules.cell_count
        self.key_bits = rules.width * (rules.height + 1)
        if self.key_bits > <int>MAX_PLIES:
            raise ValueError("this board is too large for this kernel")
        draw_shape(&self.shape, rules)
        if network_weights is not None:
            if self.key_bits != NETWORK_BITS:
                raise ValueError("the network is not for this board")
            self.network_weights = network_weights
            self.judge.network = <const Network*>address_of(network_weights, sizeof(Network))
        memcpy(self.judge.estimate.weights, source, size)
        memcpy(self.judge.order.weights, source + size, size)
        find_starts(&self.shape, &self.judge.estimate)
        find_starts(&self.shape, &self.judge.order)

    cpdef Searcher searcher(self, bytes stones, Control control):
        cdef DropSearcher searcher = DropSearcher.__new__(DropSearcher)
        searcher.start(self, stones, control)
        return searcher


@cython.final
@cython.no_gc
cdef class DropSearcher(Searcher):
    cdef DropLayout layout
    cdef Search search
    cdef Node path[MAX_PLIES]

    cdef void start(self, DropLayout layout, bytes stones, Control control) except *:
        cdef const Shape* shape = &layout.shape
        cdef const unsigned char* stone = stones
        cdef bits sides[3]
        cdef int row, column
        if len(stones) != layout.cell_count:
            raise ValueError("the stones are not those of this board")
        sides[1] = sides[2] = sides[0] = 0
        for row in range(shape.height):
            for column in range(WIDTH(shape)):
                sides[stone[0] % 3] |= <bits>1 << (column * stride(shape) + row)
                stone += 1
        self.layout, self.control, self.meter = layout, control, &control.meter
        self.search.shape = layout.shape
        self.search.judge = &layout.judge
        self.search.meter = self.meter
        self.cell_count = layout.cell_count
        self.ply = count_bits(sides[1] | sides[2])
        self.enter(sides[1 + self.ply % 2], sides[1] | sides[2])

    cdef void enter(self, bits own, bits filled) noexcept nogil:
        cdef const Shape* shape = &self.search.shape
        cdef Node* node = &self.path[self.ply]
        node.own, node.filled, node.ply = own, filled, self.ply
        node.own_threats = self.threats_of(own) & ~filled
        node.other_threats = self.threats_of(own ^ filled) & ~filled
        node.safe = first_lane(safe_moves(shape, splat(filled), splat(node.other_threats)))

    cdef bits threats_of(self, bits stones) noexcept nogil:
        if self.search.shape.glued:
            return first_lane(completing_cells(&self.search.shape, splat(stones), True))
        return first_lane(completing_cells(&self.search.shape, splat(stones), False))

    cdef bits moves(self) noexcept nogil:
        return first_lane(playable(&self.search.shape, splat(self.path[self.ply].filled)))

    cdef int cell_in(self, int column) noexcept nogil:
        cdef const Shape* shape = &self.search.shape
        cdef int row = count_bits(self.path[self.ply].filled & shape.columns[column])
        return row * WIDTH(shape) + column

    cdef int first_cell_of(self, bits moves) noexcept nogil:
        cdef int column = 0
        while not moves & self.search.shape.columns[column]:
            column += 1
        return self.cell_in(column)

    cdef int list_moves(self, int16_t* moves) noexcept nogil:
        cdef const Shape* shape = &self.search.shape
        cdef int count = 0, step, column
        for step in range(WIDTH(shape)):
            column = WIDTH(shape) // 2 + (-(step + 1) // 2 if step % 2 else step // 2)
            if self.moves() & shape.columns[column]:
                moves[count] = self.cell_in(column)
                count += 1
        return count

    cdef Result play(self, int cell) noexcept nogil:
        cdef const Shape* shape = &self.search.shape
        cdef const Node* node = &self.path[self.ply]
        cdef bits move = self.moves() & shape.columns[cell % WIDTH(shape)]
        self.ply += 1
        if move & node.own_threats:
            return WINS
        if self.ply == self.cell_count:
            return DRAWS
        self.enter(node.own ^ node.filled, node.filled | move)
        return GOES_ON

    cdef void undo(self) noexcept nogil:
        self.ply -= 1

    cdef int last_ply_if_decided(self) noexcept nogil:
        """Where the searches may not enter: the last ply, negated for a loss. Else 0."""
        cdef const Node* node = &self.path[self.ply]
        if self.moves() & node.own_threats:
            return self.ply + 1
        return 0 if node.safe else -(self.ply + 2)

    cdef int look(self, int depth, int alpha, int beta) noexcept nogil:
        cdef int last_ply = self.last_ply_if_decided()
        if last_ply:
            return decided_score(last_ply)
        if depth == 0:
            self.meter.nodes += 1
            return estimate_alone(&self.search.shape, self.search.judge, &self.path[self.ply])
        self.search.memo = self.memo
        return look(&self.search, &self.path[self.ply], depth, alpha, beta)

    cdef int expected_move(self) noexcept nogil:
        cdef const Node* node = &self.path[self.ply]
        cdef uint64_t key = folded(node.own + node.filled)
        cdef Entry* entry = entry_for(&self.memo, key)
        cdef Brood brood
        cdef bits obvious = self.moves() & node.own_threats
        if not obvious and not node.safe & (node.safe - 1):
            obvious = node.safe or self.moves() & node.other_threats or self.moves()
        if obvious:
            return self.first_cell_of(obvious)
        cdef unsigned winning = find_children(&self.search.shape, node, &brood)
        if winning and self.cell_count - self.ply > 2:
            return self.cell_in(lowest_bit(winning))
        return self.cell_in(entry.move) if holds(&self.memo, entry, key) else -1

    cdef int prove(self, int target) noexcept nogil:
        cdef int last_ply = self.last_ply_if_decided()
        if last_ply:
            return decided_bound(self.cell_count, last_ply)
        self.open_books()
        self.search.shelf, self.search.hot_shelf = self.lease.shelf, self.lease.hot_shelf
        self.search.in_team = self.in_team
        return prove(&self.search, &self.path[self.ply], self.key(), target)

    cdef bits key(self) noexcept nogil:
        cdef const Node* node = &self.path[self.ply]
        return first_lane(
            key_of(&self.search.shape, splat(node.own ^ node.filled), splat(node.filled))
        )

    cdef void open_books(self) noexcept nogil:
        self.search.library.last_ply = -1
        if self.books is not None:
            self.search.library = self.books.library

    cdef int book_score(self) noexcept nogil:
        self.open_books()
        if self.ply > self.search.library.last_ply:
            return NOT_IN_BOOK
        return consult_books(&self.search, &self.path[self.ply], self.key())

    def book_key(self) -> int:
        return <uint64_t>self.key()
