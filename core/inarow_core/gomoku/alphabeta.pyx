"""A selective principal variation search whose proofs are sound all the same.

The window always lies within +-PROVEN, so a lost move never causes a cut-off. A node returns

- a win only if one move is proven to win;
- a loss only if each legal move is proven to lose, by search or by the rules in tactics.pxd.

Where moves were left out and all the others lose, it returns an estimate near -ESTIMATE_LIMIT. If
the window asks for more than that, it searches the moves it left out.
"""

from inarow_core.referee.geometry cimport NO_CELL
from inarow_core.search.control cimport tick
from inarow_core.search.debug cimport invariant
from inarow_core.search.depth.table cimport AT_LEAST, AT_MOST, DepthEntry
from inarow_core.search.scores cimport ESTIMATE_LIMIT, PROVEN, WON, is_proof
from .board cimport EVALUATION_LIMIT, GomokuBoard, evaluate, move_priority, place, take_back
from .cellset cimport CellSet
from .state cimport FIRST_OF_ALL, MoveList, add_move, add_moves, empty_list, take_best
from .table cimport FULL_DEPTH, probe, store
from .tactics cimport (
    add_fours, find_blocks, fork_cell, is_idle, is_live, settled_score, win_in, winning_cell,
)
from .threat_search cimport quick_win


cdef extern from *:
    int leading_zeros "__builtin_clz"(unsigned bits) noexcept nogil


cdef enum:
    DEFENCE_COST = PLY // 2
    LOWEST_DEPTH = -PLY         # past the horizon, threes are still answered down to here
    MARGIN_DEPTH = 4 * PLY      # up to here, an evaluation far outside the window is believed
    MARGIN = 25                 # how far, for each unit of depth
    RESCUE_WIDTH = 24           # the moves tried in a position that looks lost


cdef inline int width(int depth) noexcept nogil:
    """How many moves are worth trying."""
    return 3 + 3 * depth // PLY


cdef inline int tolerance(int depth) noexcept nogil:
    """How much less promising than the best a move may be, and still be worth trying."""
    return 300 + 120 * depth // PLY


cdef int reduction(int depth, int tried) noexcept nogil:
    """How much less deeply a late move is searched at first: log(depth) * log(tried)."""
    if tried < 2 or depth < 2 * PLY:
        return 0
    return (31 - leading_zeros(tried)) * (32 - leading_zeros(depth // PLY)) * 5 // 4


cdef inline bint list_all(State* state, MoveList* moves, int table_move) noexcept nogil:
    """Lists the empty cells, and says whether a line can still be made."""
    cdef const GomokuBoard* board = &state.board
    cdef int cell, refutation = state.refutations[board.ply]
    cdef bint any_live = False, any_idle = False
    for cell in range(board.tables.cell_count):
        if is_live(board, cell):
            any_live = True
        elif board.stones[cell]:
            continue
        elif is_idle(board, cell):
            if any_idle:
                continue
            any_idle = True
        if cell == table_move or cell == refutation:
            add_move(moves, cell, FIRST_OF_ALL + (cell == table_move))
        else:
            add_move(moves, cell, move_priority(board, cell))
    return any_live


cdef inline bint settles(const DepthEntry* entry, int depth, int alpha, int beta) noexcept nogil:
    if is_proof(entry.score):
        return True
    if entry.depth < depth or beta - alpha > 1:
        return False
    return entry.bound & (AT_LEAST if entry.score >= beta else AT_MOST)


cdef int search(State* state, int depth, int alpha, int beta) noexcept nogil:
    """The score for the side to move. Meaningless once the meter has halted."""
    cdef GomokuBoard* board = &state.board
    cdef const DepthEntry* entry
    cdef CellSet defences
    cdef MoveList* moves
    cdef int score, cell, estimate, table_move = NO_CELL
    cdef bint threatened
    invariant(-PROVEN <= alpha < beta <= PROVEN, "the window is empty, or reaches a proof")

    # Step 1. A full board, a game decided within three plies, or a four that must be blocked.
    if tick(state.meter) or board.ply == board.tables.cell_count:
        return 0
    score = settled_score(board)
    if score:
        return score
    cell = winning_cell(board, board.side ^ 1)
    if cell != NO_CELL:
        place(board, cell)
        score = -search(state, depth, -beta, -alpha)
        take_back(board)
        return score

    # Step 2. At the horizon: the evaluation, unless a run of fours wins.
    if state.exhaustive:
        depth = FULL_DEPTH
    threatened = find_blocks(board, &defences)
    estimate = evaluate(board)
    if depth <= (LOWEST_DEPTH if threatened else 0):
        if estimate >= beta:
            return estimate
        return quick_win(state) or estimate

    # Step 3. The transposition table.
    entry = probe(&state.table, board.key, board.check)
    if entry != NULL:
        if settles(entry, depth, alpha, beta):
            return entry.score
        table_move = entry.move

    # Step 4. Reverse futility pruning, a win by fours, then razoring.
    cdef bint may_prune = depth <= MARGIN_DEPTH and beta - alpha == 1 and not threatened
    if may_prune and estimate - MARGIN * depth >= beta > -EVALUATION_LIMIT:
        return estimate - MARGIN * depth
    if entry == NULL:
        score = quick_win(state)
        if score:
            return score
    if may_prune and estimate + 2 * MARGIN * depth <= alpha < EVALUATION_LIMIT:
        return estimate + 2 * MARGIN * depth

    # Step 5. The moves: only the defences if a fork is threatened.
    moves = empty_list(state)
    if threatened:
        add_fours(board, &defences)
        add_moves(moves, board, defences, table_move)
    elif not list_all(state, moves, table_move):
        return 0
    return search_moves(state, moves, depth, alpha, beta, threatened)


cdef inline int search_moves(
    State* state, MoveList* moves, int depth, int alpha, int beta, bint threatened
) noexcept nogil:
    cdef GomokuBoard* board = &state.board
    cdef int best = -WON, best_move = NO_CELL, bound = AT_MOST
    cdef int presumed_loss = board.ply - ESTIMATE_LIMIT
    cdef int below = depth - (DEFENCE_COST if threatened else PLY)
    cdef int tried = 0, best_priority = 0, cell, priority, score, less
    if threatened:
        # The score of every move that is not on the list.
        best = -win_in(board, 4)
        best_move = fork_cell(board, board.side ^ 1)
    while moves.count:
        cell = take_best(moves)
        priority = move_priority(board, cell)
        best_priority = max(best_priority, priority) if tried else priority
        if state.exhaustive:
            pass
        elif best >= -EVALUATION_LIMIT:
            if priority < best_priority - tolerance(depth):
                # The rest are weaker still, unless this one was listed out of turn.
                if cell == state.refutations[board.ply]:
                    continue
                break
            if tried >= width(depth) and not threatened:
                break
        elif tried >= RESCUE_WIDTH and alpha >= presumed_loss:
            best = max(best, presumed_loss)
            break
        place(board, cell)
        if tried == 0:
            score = -search(state, below, -beta, -alpha)
        else:
            less = 0 if state.exhaustive else reduction(depth, tried)
            score = -search(state, below - less, -alpha - 1, -alpha)
            if less and alpha < score < PROVEN:
                score = -search(state, below, -alpha - 1, -alpha)
            if alpha < score < beta:
                score = -search(state, below, -beta, -alpha)
        take_back(board)
        if state.meter.halted:
            return 0
        tried += 1
        if score > best:
            best = score
            best_move = cell
        if score >= beta:
            bound = AT_LEAST
            break
        if score > alpha:
            alpha = score
            bound = AT_LEAST | AT_MOST
    if best > PROVEN:
        state.refutations[board.ply] = best_move
    if not state.exhaustive:
        depth = min(depth, FULL_DEPTH - 1)
    store(&state.table, board.key, board.check, best, best_move, depth, bound)
    return best
