"""The threat-space search: wins in which every attacking move forces the reply.

The attacker may try as few moves as it likes, since leaving one out only hides a win. The defender
tries every move that tactics.pxd does not prove lost. So a win found here is a proof. Both kinds of
node return the attacker's score, or 0 if they found no win.
"""

from libc.stdint cimport uint64_t

from inarow_core.gomoku.board cimport Board, place, take_back
from inarow_core.gomoku.cellset cimport CellSet, insert, intersect, unite
from inarow_core.gomoku.layout cimport scramble
from inarow_core.gomoku.shapes cimport DOUBLE_THREE, FORK, FOUR, FOUR_PLUS, FOUR_THREE, THREE
from inarow_core.gomoku.state cimport MoveList, add_moves, empty_list, take_best
from inarow_core.gomoku.table cimport AT_LEAST, AT_MOST, Entry, look_up, store
from inarow_core.gomoku.tactics cimport (
    add_fours, find_blocks, fork_cell, settled_score, win_in, winning_cell
)
from inarow_core.referee.geometry cimport MAX_CELLS, NO_CELL
from inarow_core.search.control cimport tick
from inarow_core.search.scale cimport PROVEN, WON


cdef enum:
    QUICK_NODES = 120
    PROOF_DEPTH = 16    # how much a proof outranks other entries when a bucket is full
    THREES_DIGIT = 0xF00


cdef int quick_win(State* state) noexcept nogil:
    """Looks briefly for a win by continuous fours."""
    cdef Hunt hunt
    cdef const Board* board = &state.board
    if not (
        board.force_counts[board.side][<int>FOUR_PLUS]
        or board.force_counts[board.side][<int>FOUR_THREE]
    ):
        return 0
    hunt = Hunt(LINKED_FOURS, MAX_CELLS, state.meter.nodes + QUICK_NODES, False)
    return attack(state, &hunt, state.fours_seen, NO_CELL, NO_CELL)


cdef int find_win(State* state, int scope, int moves, int last_ply, int64_t nodes) noexcept nogil:
    """Looks for a win by up to `moves` threats and then a fork, the fewest threats first."""
    cdef Hunt hunt = Hunt(scope, last_ply, state.meter.nodes + nodes, False)
    cdef int allowed, score = 0
    for allowed in range(1, moves + 1):
        hunt.cut_short = False
        score = attack(state, &hunt, allowed, NO_CELL, NO_CELL)
        if score or not hunt.cut_short or is_spent(state, &hunt):
            break
    return score


cdef inline bint is_spent(const State* state, const Hunt* hunt) noexcept nogil:
    return state.meter.halted or state.meter.nodes >= hunt.node_limit


cdef inline int if_in_time(const Hunt* hunt, int score) noexcept nogil:
    return score if score >= WON - hunt.last_ply else 0


cdef inline void find_threats(
    const Board* board, int scope, int last, int previous, CellSet* threats
) noexcept nogil:
    cdef const CellSet* by_force = board.force_cells[board.side]
    cdef CellSet linked
    threats[0] = by_force[<int>FOUR_PLUS]
    if scope != LINKED_FOURS:
        unite(threats, &by_force[<int>FOUR])
    if scope & WITH_THREES:
        unite(threats, &by_force[<int>THREE])
    if last != NO_CELL and not scope & ANYWHERE:
        linked = board.tables.reach[last].linked
        if previous != NO_CELL:
            unite(&linked, &board.tables.reach[previous].linked)
        intersect(threats, &linked)
    unite(threats, &by_force[<int>FOUR_THREE])
    unite(threats, &by_force[<int>FORK])
    if scope & WITH_THREES:
        unite(threats, &by_force[<int>DOUBLE_THREE])
    if scope == WITH_THREES | ANYWHERE:
        add_closed_threes(board, threats)


cdef inline void add_closed_threes(const Board* board, CellSet* cells) noexcept nogil:
    """A closed three threatens a fork too, where it crosses another."""
    cdef uint64_t digit = <uint64_t>THREES_DIGIT << 32 * board.side
    cdef int lane
    for lane in range(4 * board.tables.cell_count):
        if board.censuses[lane] & digit and not board.stones[lane >> 2]:
            insert(cells, lane >> 2)


cdef int attack(State* state, Hunt* hunt, int moves_left, int last, int previous) noexcept nogil:
    cdef Board* board = &state.board
    cdef CellSet threats
    cdef MoveList* moves
    cdef const Entry* entry
    cdef int cell, score
    if tick(state.meter):
        return 0
    score = settled_score(board)
    if score:
        return if_in_time(hunt, score)
    cell = winning_cell(board, board.side ^ 1)
    if cell != NO_CELL:
        # The defender's fours cost the attacker none of its moves.
        place(board, cell)
        score = defend(state, hunt, moves_left, last, previous)
        take_back(board)
        return score
    if board.ply + 5 > hunt.last_ply:
        return 0
    if moves_left == 0:
        hunt.cut_short = True
        return 0
    find_threats(board, hunt.scope, last, previous, &threats)
    moves = empty_list(state)
    add_moves(moves, board, threats, NO_CELL)
    if moves.count == 0:
        return 0

    entry = look_up(&state.table, board.key, board.check)
    if entry != NULL and (entry.score < -PROVEN or if_in_time(hunt, entry.score)):
        return if_in_time(hunt, entry.score)
    # A failure says nothing about other kinds of hunt, so each kind files its own.
    cdef uint64_t salt = scramble(~<uint64_t>(4 * hunt.last_ply + hunt.scope))
    entry = look_up(&state.table, board.key ^ salt, board.check ^ salt)
    if entry != NULL and (entry.bound == AT_MOST or entry.depth >= moves_left):
        hunt.cut_short |= entry.bound != AT_MOST
        return 0

    cdef bint cut_short_before = hunt.cut_short
    hunt.cut_short = False
    while moves.count:
        cell = take_best(moves)
        place(board, cell)
        score = defend(state, hunt, moves_left - 1, cell, last)
        take_back(board)
        if score:
            file_proof(state, score, cell, moves_left)
            break
        if is_spent(state, hunt):
            return 0
    else:
        store(
            &state.table, board.key ^ salt, board.check ^ salt,
            0, NO_CELL, moves_left, AT_LEAST if hunt.cut_short else AT_MOST,
        )
    hunt.cut_short |= cut_short_before
    return score


cdef int defend(State* state, Hunt* hunt, int moves_left, int last, int previous) noexcept nogil:
    cdef Board* board = &state.board
    cdef CellSet defences
    cdef MoveList* moves
    cdef int cell, score, slowest, toughest
    if tick(state.meter):
        return 0
    score = settled_score(board)
    if score:
        return if_in_time(hunt, -score)
    cell = winning_cell(board, board.side ^ 1)
    if cell != NO_CELL:
        place(board, cell)
        score = attack(state, hunt, moves_left, last, previous)
        take_back(board)
        return score
    slowest = if_in_time(hunt, win_in(board, 4))
    if not (slowest and hunt.scope & WITH_THREES and find_blocks(board, &defences)):
        return 0
    add_fours(board, &defences)
    moves = empty_list(state)
    add_moves(moves, board, defences, NO_CELL)
    toughest = fork_cell(board, board.side ^ 1)
    while moves.count:
        if is_spent(state, hunt):
            return 0
        cell = take_best(moves)
        place(board, cell)
        score = attack(state, hunt, moves_left, last, previous)
        take_back(board)
        if score == 0:
            return 0
        if score < slowest:
            slowest = score
            toughest = cell
    file_proof(state, -slowest, toughest, moves_left)
    return slowest


cdef inline void file_proof(State* state, int score, int move, int moves_left) noexcept nogil:
    store(
        &state.table, state.board.key, state.board.check,
        score, move, PROOF_DEPTH + moves_left, AT_LEAST | AT_MOST,
    )
