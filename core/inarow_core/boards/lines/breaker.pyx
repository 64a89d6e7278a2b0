"""Proves that one side can be kept from making a line, where any empty cell may be played.

It plays the Maker-Breaker game: Maker tries to fill a line, and Breaker only blocks. Whatever
Breaker achieves there it achieves under the normal goal, where a line of its own can only help it,
and with `exact_length`, where a line must be filled too. In that game a further stone never hurts
its owner, so pairings, potentials and dominated cells all apply. Only Breaker's successes prove
anything: a failure leaves the question to the solver.

A position is `made`, Maker's stones, and `room`, those and the empty cells. Cells that are on no
open line drop out of both, so positions that differ only there share a key.
"""

from libc.stdint cimport int64_t

from inarow_core.search.control cimport tick
from inarow_core.search.hashing cimport wide_key
from inarow_core.search.proof.table cimport Bounds, bucket_of, probe_bounds, store_bounds
from .cell_sets cimport at_most_one, bit, count_cells, lowest_bit, smallest_image
from .survey cimport FILLED, Survey, fork_cells, heaviest, is_answered, survey

cdef enum:
    # With more of Maker's stones than this, a mirror image is too seldom met to look for.
    SYMMETRIC_UP_TO = 4
    # Above this potential Breaker seldom holds, and the solver does better with its own threats.
    HOPELESS = 2 * FILLED


cdef int moves_held(
    Blocking* game, uint64_t room, uint64_t made, bint makers_turn, int moves
) noexcept nogil:
    """A number of Maker's moves that are proven to fill no line. It aims for `moves` or more."""
    if makers_turn:
        return held_before_move(game, room, made, moves)
    return held_before_block(game, room, made, moves, room)


cdef int held_before_move(Blocking* game, uint64_t room, uint64_t made, int moves) noexcept nogil:
    cdef Survey found
    cdef int held = 0
    if tick(game.meter):
        return 0
    # A trade gives Maker a stone without a move, so it is not made where moves are counted.
    survey(game.sets, room, made, moves, moves == FOR_EVER, &found)
    # Erdos and Selfridge: if the potential is below one filled line on Breaker's turn, taking the
    # heaviest cell each time keeps it there. Maker's move can at most double it.
    if 2 * found.potential < FILLED:
        held = FOR_EVER
    elif found.threats:
        game.carrier = bit(lowest_bit(found.threats))
    elif found.forks:
        game.carrier = fork_cells(game.sets, &found, lowest_bit(found.forks))
    elif found.potential > HOPELESS:
        game.carrier = room
    else:
        held = after_any_move(game, &found, moves)
    game.carrier |= found.traded
    return min(held, found.left_out - 1)


cdef int held_before_block(
    Blocking* game, uint64_t room, uint64_t made, int moves, uint64_t blocks
) noexcept nogil:
    """`blocks` are the cells that are still worth a try."""
    cdef Survey found
    cdef int held = FOR_EVER
    if tick(game.meter):
        return 0
    survey(game.sets, room, made, moves, False, &found)
    if found.potential >= FILLED:
        held = after_best_block(game, &found, moves, blocks)
    return min(held, found.left_out - 1)


cdef inline int after_best_block(
    Blocking* game, Survey* found, int moves, uint64_t blocks
) noexcept nogil:
    cdef uint64_t carrier = found.threats, cells = found.candidates & blocks
    # A threat must be blocked whatever forks there are.
    cdef uint64_t stops, forks = 0 if found.threats else found.forks
    cdef int cell, held
    if found.threats:
        cells = found.threats & blocks if at_most_one(found.threats) else 0
    while forks:
        stops = fork_cells(game.sets, found, lowest_bit(forks))
        cells, carrier = cells & stops, carrier | stops
        forks &= forks - 1
    while cells and not game.meter.halted:
        cell = heaviest(found.weights, cells)
        held = held_before_move(game, found.room ^ bit(cell), found.made, moves)
        if held >= moves:
            return held
        # A block outside the cells that Maker won with would lose in the same way.
        cells &= game.carrier & ~bit(cell)
        carrier |= game.carrier
    game.carrier = carrier
    return 0


cdef inline int after_move(
    Blocking* game, const Survey* found, int cell, int reply, int moves
) noexcept nogil:
    """Tries `reply` first, which saves a survey if it holds."""
    cdef uint64_t made = found.made | bit(cell)
    cdef int held = held_before_move(game, found.room ^ bit(reply), made, moves)
    if held >= moves:
        return held
    cdef uint64_t carrier = game.carrier
    held = held_before_block(game, found.room, made, moves, carrier & ~bit(reply))
    game.carrier |= carrier
    return held


cdef inline int after_any_move(Blocking* game, Survey* found, int moves) noexcept nogil:
    cdef uint64_t cells = found.candidates
    cdef int cell = heaviest(found.weights, cells)
    if found.potential + found.weights[cell] < FILLED:
        return FOR_EVER
    cdef int64_t started = game.meter.nodes
    cdef wide_key key = key_of(game, found)
    cdef uint64_t* bucket = bucket_of(game.table, key)
    cdef Bounds known = probe_bounds(game.table, bucket, key)
    if known.lower >= moves or known.upper < moves:
        game.carrier = found.room & ~found.made
        return max(known.lower, 0)
    cdef int reply, later, held = min(<int>FOR_EVER, found.left_out - 1)
    cdef int left = moves - (moves < FOR_EVER)
    while cells and held >= moves:
        cell = heaviest(found.weights, cells)
        cells ^= bit(cell)
        if found.potential + found.weights[cell] < FILLED:
            break
        if not is_answered(game.sets, found, cell, &reply):
            later = after_move(game, found, cell, reply, left)
            held = min(held, later + (later < FOR_EVER - 1))
    if game.meter.halted:
        return 0
    if held >= moves:
        known.lower, known.upper = held, max(known.upper, held)
    else:
        known.upper = moves - 1
        game.carrier |= bit(cell)
    store_bounds(game.table, bucket, key, known, game.meter.nodes - started)
    return held


cdef wide_key key_of(const Blocking* game, const Survey* found) noexcept nogil:
    """A digit in base 3 for each cell, as in the solver's own keys, and a 1 in front."""
    cdef const Lines* lines = game.lines
    cdef int images = game.sets.symmetry_count if count_cells(found.made) <= SYMMETRIC_UP_TO else 1
    cdef wide_key smallest = smallest_image(game.sets, lines, images, found.room, found.made)
    return 3 * lines.key_of[0][lines.cell_count - 1] + smallest
