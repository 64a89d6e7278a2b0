"""The depth search and the solver on bitboards, for drop games.

This one source is compiled for each board class and CPU build; see lanes.h. Both searches work out
all of a node's children at once, one in each lane, and hand each child its threats.
"""

cimport cython
from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from inarow_core.referee.rules cimport Rules
from inarow_core.referee.turn cimport cells_left, colour_to_move
from inarow_core.search.buffers cimport address_of
from inarow_core.search.control cimport Control
from inarow_core.search.debug cimport invariant
from inarow_core.search.depth.table cimport DepthEntry, entry_for, folded, is_hit
from inarow_core.search.proof.book_index cimport NOT_IN_BOOK, books_in_reach
from inarow_core.search.searcher cimport (
    DRAWS, GOES_ON, LOSES, WINS, Layout, Result, Searcher, decided_bound, decided_score,
)
from ..alpha_beta cimport search_node
from ..architecture cimport PLANES, TALLEST, TOPOLOGIES, WIDEST
from ..calls cimport Calls
from ..evaluation cimport CountEvaluator
from ..exact_length cimport Walks
from ..keys cimport may_meet_images
from ..lanes cimport (
    FIXED_LINE, LINE, MAX_PLIES, WIDTH, bits, count_bits, first_lane, lanes, lowest_bit, splat,
)
from ..masks cimport fill_lines, fill_shape, fill_walks, find_starts
from ..misere cimport expand_misere
from ..move_picker cimport MovePicker, expand
from ..network cimport ROW_BYTES, Context, Network, Planes, context_of, row_offset
from ..opening cimport OpeningNetwork
from ..pairing cimport Defence, Lines, Pairing, extend_pairing, lines_open_beside
from ..prove cimport book_key, pairing_bound, probe_books, prove_node, table_key
from ..ranking cimport (
    count_children, describe_children, estimate_alone, find_all_planes, verdict_of,
)
from ..shape cimport Shape, is_misere, playable, soonest_win, stride
from ..state cimport Evaluators, Search
from ..tactics cimport Node, safe_moves, threats_of


cdef inline Calls calls() noexcept nogil:
    return Calls(alpha_beta, prove, find_children, rank_by_counts, planes_from, extend)


cdef int alpha_beta(
    Search* search, const Node* node, int depth, int alpha, int beta
) noexcept nogil:
    return search_node(calls(), search, node, depth, alpha, beta)


cdef int prove(
    Search* search, const Node* node, bits key, int target, bint expect_cut
) noexcept nogil:
    return prove_node(calls(), search, node, key, target, expect_cut)


cdef int extend(Defence* defence, const Pairing* pairing) noexcept nogil:
    return extend_pairing(extend, defence, pairing)


# With `glued` a constant, each branch of these compiles to only what its topologies need.

cdef unsigned find_children(
    const Shape* shape, const Node* node, MovePicker* picker
) noexcept nogil:
    if is_misere(shape):
        if shape.glued:
            return expand_misere(shape, node, picker, True)
        return expand_misere(shape, node, picker, False)
    return expand(shape, node, picker, True) if shape.glued else expand(shape, node, picker, False)


cdef void rank_by_counts(
    const Shape* shape, const CountEvaluator* evaluator, const Node* node, MovePicker* picker
) noexcept nogil:
    if shape.glued:
        count_children(shape, evaluator, node, picker, True)
    else:
        count_children(shape, evaluator, node, picker, False)


cdef void planes_from(
    const Shape* shape, const Node* node, const MovePicker* picker, int slot, Planes* planes
) noexcept nogil:
    if not FIXED_LINE:
        return
    if shape.glued:
        describe_children(shape, node, picker, slot, planes, True)
    else:
        describe_children(shape, node, picker, slot, planes, False)


cdef class DropLayout(Layout):
    cdef Shape shape
    cdef Lines lines
    cdef Walks walks
    cdef object rules   # `walks` points into it
    cdef Evaluators evaluators
    cdef object network_weights, opening_weights

    def __cinit__(self, rules, weights, network_weights, opening_weights=None):
        cdef size_t size = sizeof(self.evaluators.estimate.weights)
        cdef const char* source = <const char*>address_of(weights, 2 * size)
        self.cell_count = rules.cell_count
        self.key_bits = rules.width * (rules.height + 1)
        if self.key_bits > <int>MAX_PLIES:
            raise ValueError("this board is too large for this kernel")
        fill_shape(&self.shape, rules)
        if LINE(&self.shape) != rules.line_length:
            raise ValueError("this kernel is for another line length")
        if self.shape.misere and not (is_misere(&self.shape) and network_weights):
            raise ValueError("misere needs the kernel for 7x6, and a network")
        fill_lines(&self.shape, &self.lines, rules)
        if rules.exact_length:
            fill_walks(&self.shape, &self.walks, (<Rules?>rules).geometry)
            self.rules, self.shape.exact = rules, &self.walks
        self.evaluators.topology = rules.topology - 1
        if network_weights is not None:
            # These index the tables of the network.
            if not (
                0 <= self.evaluators.topology < TOPOLOGIES
                and rules.width <= WIDEST and rules.height <= TALLEST and rules.line_length == 4
            ):
                raise ValueError("the network is not for this board")
            self.network_weights = network_weights
            self.evaluators.network = <const Network*>address_of(network_weights, sizeof(Network))
        if opening_weights is not None:
            self.opening_weights = opening_weights
            self.evaluators.opening = <const OpeningNetwork*>address_of(
                opening_weights, sizeof(OpeningNetwork)
            )
        memcpy(self.evaluators.estimate.weights, source, size)
        memcpy(self.evaluators.order.weights, source + size, size)
        find_starts(&self.shape, &self.evaluators.estimate)
        find_starts(&self.shape, &self.evaluators.order)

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
        if len(stones) != layout.cell_count:
            raise ValueError("the stones are not those of this board")
        self.layout, self.control, self.meter = layout, control, &control.meter
        self.search.shape = layout.shape
        self.search.lines = &layout.lines
        self.search.evaluators = &layout.evaluators
        self.search.meter = self.meter
        self.cell_count = layout.cell_count
        self.place_stones(stones)

    cdef void set_up(self, const uint8_t* stones) noexcept nogil:
        memset(&self.search.history, 0, sizeof(self.search.history))
        self.place_stones(stones)

    cdef void place_stones(self, const uint8_t* stones) noexcept nogil:
        cdef const Shape* shape = &self.search.shape
        cdef const uint8_t* stone = stones
        cdef bits sides[3]
        cdef int row, column
        sides[1] = sides[2] = sides[0] = 0
        for row in range(shape.height):
            for column in range(WIDTH(shape)):
                sides[stone[0] % 3] |= <bits>1 << (column * stride(shape) + row)
                stone += 1
        self.search.symmetric = may_meet_images(shape, sides[1], sides[2])
        self.ply = count_bits(sides[1] | sides[2])
        self.enter(sides[1 + colour_to_move(self.ply)], sides[1] | sides[2])

    cdef void enter(self, bits own, bits filled) noexcept nogil:
        cdef const Shape* shape = &self.search.shape
        cdef Node* node = &self.path[self.ply]
        node.own, node.filled, node.ply = own, filled, self.ply
        node.own_threats = self.find_threats(own, filled)
        node.other_threats = self.find_threats(own ^ filled, filled)
        if is_misere(shape):
            node.safe = self.moves() & ~node.own_threats
        else:
            node.safe = first_lane(safe_moves(shape, splat(filled), splat(node.other_threats)))

    cdef bits find_threats(self, bits stones, bits filled) noexcept nogil:
        if self.search.shape.glued:
            return first_lane(threats_of(&self.search.shape, splat(stones), splat(filled), True))
        return first_lane(threats_of(&self.search.shape, splat(stones), splat(filled), False))

    cdef inline int empty_cells(self) noexcept nogil:
        return cells_left(self.cell_count, self.ply)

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
            return LOSES if is_misere(shape) else WINS
        if self.ply == self.cell_count:
            return DRAWS
        self.enter(node.own ^ node.filled, node.filled | move)
        return GOES_ON

    cdef void undo(self) noexcept nogil:
        self.ply -= 1

    cdef int last_ply_if_decided(self) noexcept nogil:
        """Where the searches may not enter: the last ply, negated for a loss. Else 0."""
        cdef const Node* node = &self.path[self.ply]
        if is_misere(&self.search.shape):
            return 0 if node.safe else -(self.ply + 1)
        if self.moves() & node.own_threats:
            return self.ply + 1
        return 0 if node.safe else -(self.ply + 2)

    cdef int alpha_beta(self, int depth, int alpha, int beta) noexcept nogil:
        cdef int last_ply = self.last_ply_if_decided()
        if last_ply:
            return decided_score(last_ply)
        if depth == 0:
            self.meter.nodes += 1
            return estimate_alone(
                calls(), &self.search.shape, self.search.evaluators, &self.path[self.ply]
            )
        self.search.depth_table = self.depth_table
        return alpha_beta(&self.search, &self.path[self.ply], depth, alpha, beta)

    cdef int expected_move(self) noexcept nogil:
        cdef const Node* node = &self.path[self.ply]
        cdef uint64_t key = folded(node.own + node.filled)
        cdef DepthEntry* entry = entry_for(&self.depth_table, key)
        cdef MovePicker picker
        cdef bits obvious = 0 if is_misere(&self.search.shape) else self.moves() & node.own_threats
        if not obvious and not node.safe & (node.safe - 1):
            obvious = node.safe or self.moves() & node.other_threats or self.moves()
        if obvious:
            return self.first_cell_of(obvious)
        cdef unsigned winning = find_children(&self.search.shape, node, &picker)
        if winning and self.empty_cells() >= soonest_win(&self.search.shape):
            return self.first_cell_of(picker.moves[lowest_bit(winning)])
        # A wide key is hashed and may collide, so the slot is checked.
        if is_hit(&self.depth_table, entry, key) and picker.untried >> entry.move & 1:
            return self.first_cell_of(picker.moves[entry.move])
        return -1

    cdef int prove(self, int target) noexcept nogil:
        cdef Node* node = &self.path[self.ply]
        cdef int last_ply = self.last_ply_if_decided()
        invariant(not is_misere(&self.search.shape), "misere is being solved on bitboards")
        if last_ply:
            return decided_bound(self.cell_count, last_ply)
        self.search.books = books_in_reach(self.books, self.ply)
        self.search.view, self.search.hot_view = self.lease.view, self.lease.hot_view
        self.search.parallel = self.parallel
        node.open_lines = lines_open_beside(
            self.search.lines, node.own ^ node.filled if target > 0 else node.own
        )
        return prove(&self.search, node, self.key(), target, True)

    cdef bits key(self) noexcept nogil:
        cdef const Node* node = &self.path[self.ply]
        cdef lanes last_mover = splat(node.own ^ node.filled)
        return first_lane(table_key(&self.search, last_mover, splat(node.filled), node.ply))

    cdef uint64_t key_in_books(self) noexcept nogil:
        return <uint64_t>book_key(&self.search.shape, &self.path[self.ply])

    cdef int book_score(self) noexcept nogil:
        self.search.books = books_in_reach(self.books, self.ply)
        if self.ply > self.search.books.last_ply:
            return NOT_IN_BOOK
        return probe_books(&self.search, &self.path[self.ply])

    def pairing_score(self, int target) -> int | None:
        cdef Node* node = &self.path[self.ply]
        if self.last_ply_if_decided() or not 0 >= target > -self.empty_cells() // 2:
            return None
        node.open_lines = lines_open_beside(self.search.lines, node.own)
        score = pairing_bound(calls(), &self.search, node, target)
        return score if score >= target else None

    def network_inputs(self, int target) -> tuple[dict[str, int], dict[int, tuple[int, bytes]]]:
        cdef const Shape* shape = &self.search.shape
        cdef const Node* node = &self.path[self.ply]
        cdef MovePicker picker
        cdef Planes planes
        cdef Context context = context_of(
            self.search.evaluators.topology, self.empty_cells(), target
        )
        if not self.search.evaluators.network:
            raise ValueError("the network is not for this board")
        if self.last_ply_if_decided() or find_children(shape, node, &picker):
            return context, {}
        find_all_planes(calls(), shape, node, &picker, &planes)
        return context, {
            self.first_cell_of(picker.moves[slot]) % WIDTH(shape): (
                verdict_of(&picker, slot),
                bytes([
                    row_offset(shape, &planes, slot, plane, column) // ROW_BYTES
                    for column in range(WIDTH(shape))
                    for plane in range(PLANES)
                ]),
            )
            for slot in range(WIDTH(shape))
            if picker.untried >> slot & 1
        }
