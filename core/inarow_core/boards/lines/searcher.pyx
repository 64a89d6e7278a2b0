"""The depth search and the solver on line tables, for every set of rules."""

from random import Random

from inarow_core.boards.lines.known_rules import require_known
from inarow_core.referee import Goal

cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from inarow_core.referee.geometry cimport MAX_CELLS
from inarow_core.referee.rules cimport Rules
from inarow_core.referee.turn cimport cells_left, colour_to_move
from inarow_core.search.buffers cimport address_of
from inarow_core.search.control cimport Control, tick
from inarow_core.search.debug cimport invariant
from inarow_core.search.depth.table cimport (
    DepthEntry, entry_for, folded, is_hit, is_tt_cutoff, store_score,
)
from inarow_core.search.hashing cimport wide_key
from inarow_core.search.proof.book_index cimport Books, books_in_reach
from inarow_core.search.proof.table cimport (
    Bounds, ProofView, bucket_of, busy_mark, busy_slot, load_word, probe_bounds, store_bounds,
    store_word,
)
from inarow_core.search.scores cimport WON
from inarow_core.search.searcher cimport (
    DRAWS, GOES_ON, LOSES, WINS, Layout, Result, Searcher, decided_bound, decided_score,
    solver_score,
)
from .board cimport (
    EMPTY, LineBoard, Lines, can_move, completes, describe, legal_moves, mover, opponent, place,
    set_up_without, take_back,
)
from .breaker cimport FOR_EVER, Blocking, moves_held
from .cell_sets cimport CellSets, fill_sets, stones_of
from .evaluation cimport LineWeights, evaluate
from .misere cimport book_key, prove_misere
from .symmetry cimport find_symmetries
from .tactics cimport Moves, generate_moves, has_threats, never_makes_line, rank, take_best

cdef enum:
    # The most stones times symmetries worth adding up for one key. Mirror images meet early.
    SYMMETRY_BUDGET = 600
    # With fewer empty cells than this, a subtree is too small to share between threads.
    SHARE_FROM = 12
    UNBLOCKED = WON

cdef wide_key ZOBRIST_KEYS[2][MAX_CELLS]


cdef void draw_zobrist_keys() except *:
    generator = Random(0)
    for colour in range(2):
        for cell in range(MAX_CELLS):
            ZOBRIST_KEYS[colour][cell] = <wide_key><uint64_t>generator.getrandbits(64) << 64
            ZOBRIST_KEYS[colour][cell] |= <uint64_t>generator.getrandbits(64)


draw_zobrist_keys()


cdef class LineLayout(Layout):
    cdef Lines lines
    cdef LineWeights weights
    cdef Rules rules   # `lines` points into it
    cdef bytes symmetries
    cdef const int16_t* images
    cdef int symmetry_count
    cdef CellSets sets
    cdef bint follows_up       # whether the solver is that of misere.pyx
    cdef bint tries_blocking   # whether the solver asks breaker.pyx

    def __cinit__(self, Rules rules not None, weights, bint cell_sets=True, bint swapped=False):
        """Without `cell_sets` the solver keeps to the line tables, which check the others."""
        require_known(rules)
        memcpy(&self.weights, address_of(weights, sizeof(LineWeights)), sizeof(LineWeights))
        describe(&self.lines, rules, swapped)
        self.rules, self.cell_count = rules, rules.cell_count
        self.symmetries = find_symmetries(rules)
        self.images = <const int16_t*><const char*>self.symmetries
        self.symmetry_count = len(self.symmetries) // sizeof(int16_t) // self.cell_count
        self.sets.images, self.sets.symmetry_count = self.images, self.symmetry_count
        if cell_sets and fill_sets(&self.sets, &self.lines):
            self.tries_blocking = (
                self.lines.line_wins and not rules.gravity and not rules.forbidden_moves
            )
            self.follows_up = (
                rules.goal is Goal.MISERE and rules.gravity and not rules.exact_length
            )
        self.order_from_centre()
        self.choose_keys()

    cdef void order_from_centre(self) except *:
        cdef Lines* lines = &self.lines
        cdef int index, across, up
        distances = []
        for index in range(lines.width if lines.gravity else lines.cell_count):
            across = 2 * (index % lines.width) - (lines.width - 1)
            up = 2 * (index // lines.width) - (lines.height - 1)
            distances.append((across * across + up * up) * MAX_CELLS + index)
        for index, distance in enumerate(sorted(distances)):
            lines.order[index] = distance % MAX_CELLS

    cdef void choose_keys(self) except *:
        """Keys that are the position's digits where those fit in 128 bits, else Zobrist keys."""
        cdef Lines* lines = &self.lines
        cdef int cell, radix = 2 + lines.colour_mask
        cdef wide_key digit = 1
        if lines.gravity:
            self.key_bits = lines.width * (lines.height + 1)
        else:
            self.key_bits = (pow(<object>radix, <object>lines.cell_count) - 1).bit_length()
            self.key_bits += self.tries_blocking   # its positions are keyed after the game's own
        if self.key_bits > 128:
            self.key_bits = 128
            memcpy(lines.key_of, ZOBRIST_KEYS, sizeof(ZOBRIST_KEYS))
            return
        for cell in range(lines.cell_count):
            if lines.gravity:
                digit = <wide_key>1 << (cell % lines.width * (lines.height + 1))
                digit <<= cell // lines.width
            lines.key_of[0][cell], lines.key_of[1][cell] = digit, digit + digit
            digit *= radix

    def mirror_images(self, bytes stones not None, tuple cells not None) -> list[tuple]:
        """The cells as each symmetry that leaves the stones where they are maps them."""
        cdef const int16_t* image
        cdef int index, cell
        if len(stones) != self.cell_count or not 0 <= min(cells) <= max(cells) < self.cell_count:
            raise ValueError("the stones and cells are not those of this board")
        images = []
        for index in range(self.symmetry_count):
            image = self.images + index * self.cell_count
            for cell in range(self.cell_count):
                if stones[image[cell]] != stones[cell]:
                    break
            else:
                images.append(tuple([image[cell] for cell in cells]))
        return images

    cpdef Searcher searcher(self, bytes stones, Control control):
        return self.blind_searcher(stones, control, b"")

    cpdef Searcher blind_searcher(self, bytes stones, Control control, bytes overlooked):
        """A searcher for which the flagged walks do not exist. It proves nothing about the game."""
        if len(stones) != self.cell_count:
            raise ValueError("the stones are not those of this board")
        cdef LineSearcher searcher = LineSearcher.__new__(LineSearcher)
        searcher.layout, searcher.control, searcher.meter = self, control, &control.meter
        searcher.cell_count = self.cell_count
        control.meter.poll_every = 4096 // self.cell_count
        searcher.set_up_blind(stones, overlooked, len(overlooked))
        return searcher


@cython.final
@cython.no_gc
cdef class LineSearcher(Searcher):
    cdef LineLayout layout
    cdef LineBoard board
    cdef int16_t path[MAX_CELLS]   # by ply

    @property
    def result_first(self) -> bool:
        return self.layout.follows_up

    cdef void set_up(self, const uint8_t* stones) noexcept nogil:
        self.set_up_blind(stones, NULL, 0)

    cdef void set_up_blind(
        self, const uint8_t* stones, const uint8_t* overlooked, int flags
    ) noexcept nogil:
        cdef int cell
        set_up_without(&self.board, &self.layout.lines, stones, overlooked, flags)
        self.ply = 0
        for cell in range(self.cell_count):
            if stones[cell]:
                self.path[self.ply] = cell
                self.ply += 1

    cdef int list_moves(self, int16_t* moves) noexcept nogil:
        cdef Moves legal
        legal.count = legal_moves(&self.board, legal.cells)
        memcpy(moves, legal.cells, legal.count * sizeof(int16_t))
        return legal.count

    cdef Result play(self, int cell) noexcept nogil:
        cdef bint made_line = completes(&self.board, cell, mover(&self.board))
        self.push(cell)
        if made_line:
            return WINS if self.board.lines.line_wins else LOSES
        return GOES_ON if can_move(&self.board) else DRAWS

    cdef inline void push(self, int cell) noexcept nogil:
        self.path[self.ply] = cell
        self.ply += 1
        place(&self.board, cell)

    cdef void undo(self) noexcept nogil:
        self.ply -= 1
        take_back(&self.board, self.path[self.ply])

    cdef inline int soonest_win(self) noexcept nogil:
        """The earliest last ply of a win that `generate_moves` does not see."""
        return self.ply + 2 + self.board.lines.line_wins

    cdef inline int soonest_loss(self) noexcept nogil:
        return self.ply + 3 - self.board.lines.line_wins

    cdef int alpha_beta(self, int depth, int alpha, int beta) noexcept nogil:
        cdef Moves moves
        cdef int last_ply, cell, score, best = -WON, best_cell = -1, floor = alpha
        invariant(alpha < beta and depth >= 0, "the window is empty, or the depth negative")
        # Step 1. No move left, the horizon, or a game that is decided within two plies.
        if not can_move(&self.board):
            return 0
        if depth == 0:
            self.meter.nodes += 1
            last_ply = generate_moves(&self.board, &moves) if has_threats(&self.board) else 0
            if last_ply:
                return decided_score(last_ply)
            return evaluate(&self.board, &self.layout.weights)
        if tick(self.meter):
            return 0
        last_ply = generate_moves(&self.board, &moves)
        if last_ply:
            return decided_score(last_ply)
        # Step 2. Mate distance pruning.
        if alpha >= WON - self.soonest_win():
            return WON - self.soonest_win()
        if beta <= self.soonest_loss() - WON:
            return self.soonest_loss() - WON
        # Step 3. The transposition table.
        cdef uint64_t key = folded(self.board.key)
        cdef DepthEntry* entry = entry_for(&self.depth_table, key)
        if is_hit(&self.depth_table, entry, key):
            if is_tt_cutoff(entry, depth, alpha, beta):
                return entry.score
            best_cell = entry.move
        # Step 4. The moves: the first with the whole window, the others with a null one at first.
        rank(&self.board, &moves, best_cell)
        while moves.count and best < beta:
            cell = take_best(&moves)
            self.push(cell)
            if best == -WON or depth == 1:
                score = -self.alpha_beta(depth - 1, -beta, -floor)
            else:
                score = -self.alpha_beta(depth - 1, -floor - 1, -floor)
                if floor < score < beta:
                    score = -self.alpha_beta(depth - 1, -beta, -floor)
            self.undo()
            if self.meter.halted:
                return 0
            if score > floor or best_cell < 0:
                best_cell = cell
            best = max(best, score)
            floor = max(floor, score)
        store_score(&self.depth_table, entry, key, depth, best, best_cell, alpha, beta)
        return best

    cdef int expected_move(self) noexcept nogil:
        cdef Moves moves
        cdef uint64_t key = folded(self.board.key)
        cdef DepthEntry* entry = entry_for(&self.depth_table, key)
        cdef int index
        if generate_moves(&self.board, &moves) or moves.count == 1:
            return moves.cells[0]
        # A hashed key may collide, so the stored move is only taken from among the legal ones.
        for index in range(moves.count if is_hit(&self.depth_table, entry, key) else 0):
            if moves.cells[index] == entry.move:
                return entry.move
        return -1

    cdef wide_key proof_key(self) noexcept nogil:
        cdef const int16_t* image = self.layout.images
        cdef int index, cell, count = self.layout.symmetry_count
        cdef wide_key key, smallest = self.board.key
        for _ in range(count if count * self.ply <= SYMMETRY_BUDGET else 0):
            key = 0
            for index in range(self.ply):
                cell = self.path[index]
                key += self.board.lines.key_of[self.board.colour[cell]][image[cell]]
            if key < smallest:
                smallest = key
            image += self.cell_count
        return smallest

    cdef uint64_t key_in_books(self) noexcept nogil:
        return book_key(
            &self.layout.sets, self.board.lines, stones_of(&self.board, mover(&self.board)),
            stones_of(&self.board, opponent(&self.board)),
        )

    cdef inline Bounds plain_bounds(self) noexcept nogil:
        cdef Bounds bounds = Bounds(
            -solver_score(self.cell_count, self.soonest_loss()),
            solver_score(self.cell_count, self.soonest_win()),
        )
        cdef int own = mover(&self.board), other = opponent(&self.board)
        if never_makes_line(&self.board, own if self.board.lines.line_wins else other):
            bounds.upper = 0
        if never_makes_line(&self.board, other if self.board.lines.line_wins else own):
            bounds.lower = 0
        return bounds

    cdef int prove(self, int target) noexcept nogil:
        cdef const ProofView* view = &self.lease.view
        cdef Moves moves
        cdef int64_t started = self.meter.nodes
        invariant(self.ply == self.board.ply, "the path and the board are out of step")
        if self.layout.follows_up:
            return self.prove_in_misere(target)
        # Step 1. No move left, or a game that is decided within two plies.
        if tick(self.meter) or not can_move(&self.board):
            return 0
        cdef int last_ply = generate_moves(&self.board, &moves)
        if last_ply:
            return decided_bound(self.cell_count, last_ply)
        # Step 2. The soonest possible end, and sides that can make no line.
        cdef Bounds known = self.plain_bounds()
        if known.lower >= target or known.upper < target:
            return known.lower if known.lower >= target else known.upper
        # Step 3. The transposition table.
        cdef wide_key key = self.proof_key()
        cdef uint64_t* bucket = bucket_of(view, key)
        known = probe_bounds(view, bucket, key)
        if known.lower >= target or known.upper < target:
            return known.lower if known.lower >= target else known.upper
        # Step 4. Whether blocking alone keeps the side that needs a win from it.
        cdef int best = self.blocked_score(target) if self.layout.tries_blocking else UNBLOCKED
        # Step 5. The moves, until one reaches the target.
        if best == UNBLOCKED:
            rank(&self.board, &moves, -1)
            best = self.prove_children(&moves, target)
        if self.meter.halted:
            return 0
        if best >= target:
            known.lower = best
        else:
            known.upper = best
        store_bounds(view, bucket, key, known, self.meter.nodes - started)
        return best

    cdef int prove_in_misere(self, int target) noexcept nogil:
        cdef Books books = books_in_reach(self.books, self.ply)
        return prove_misere(&self.board, &self.layout.sets, self.lease, &books, self.meter, target)

    cdef inline int blocked_score(self, int target) noexcept nogil:
        """A bound that settles the target in the blocker's favour, or UNBLOCKED."""
        cdef Blocking game = Blocking(
            self.board.lines, &self.layout.sets, &self.lease.view, self.meter, 0
        )
        cdef bint makers_turn = target > 0
        cdef int first_ply = self.ply + 2 - makers_turn
        cdef int last_ply = self.cell_count + 2 - 2 * (target if makers_turn else 1 - target)
        cdef int moves = (last_ply - first_ply) // 2 + 1
        cdef uint64_t made = stones_of(&self.board, colour_to_move(first_ply - 1))
        if moves > FOR_EVER or last_ply == self.cell_count:
            moves = FOR_EVER
        cdef int held = moves_held(
            &game, made | stones_of(&self.board, EMPTY), made, makers_turn, moves
        )
        if held < moves:
            return UNBLOCKED
        cdef int score = 0
        if held < FOR_EVER:
            score = max(0, solver_score(self.cell_count, first_ply + 2 * held))
        return score if makers_turn else -score

    cdef inline int prove_children(self, Moves* moves, int target) noexcept nogil:
        cdef const ProofView* view = &self.lease.view
        cdef bint sharing = self.parallel and cells_left(self.cell_count, self.ply) >= SHARE_FROM
        cdef int cell, best = -WON, end = moves.count, deferred = 0
        cdef uint64_t mark
        while best < target and not self.meter.halted and (moves.count or deferred):
            # Moves that another thread is in wait at the list's end, where taken ones made room.
            if moves.count:
                cell = take_best(moves)
            else:
                cell, sharing = moves.cells[end - deferred], False
                deferred -= 1
            self.push(cell)
            mark = busy_mark(self.board.key, target)
            if sharing and best > -WON and load_word(busy_slot(view, mark)) == mark:
                deferred += 1
                moves.cells[end - deferred] = cell
            else:
                if sharing:
                    store_word(busy_slot(view, mark), mark)
                best = max(best, -self.prove(1 - target))
                if sharing:
                    store_word(busy_slot(view, mark), 0)
            self.undo()
        return best
