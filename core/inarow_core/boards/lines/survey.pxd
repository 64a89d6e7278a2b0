# What is left of a Maker-Breaker position (see breaker.pyx) once its pairs are set aside, and the
# Erdos-Selfridge potential of that.
from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memcpy, memset

from inarow_core.referee.geometry cimport MAX_LINE
from .cell_sets cimport LINE_WORDS, SET_CELLS, SET_LINES, CellSets, bit, count_cells, lowest_bit


cdef enum:
    # A line that lacks n stones weighs FILLED / 2 ** n.
    FILLED = 1 << MAX_LINE
    NONE_LEFT_OUT = 1 << 16


cdef struct Survey:
    uint64_t room, made          # all cells of the lines that still count, and Maker's stones
    uint64_t threats             # cells that fill a line
    uint64_t forcing             # cells that make a threat
    uint64_t forks               # cells that make two
    uint64_t candidates          # empty cells that no other dominates
    uint64_t traded              # see `trade`
    int left_out                 # the fewest stones that any line lacks which there is no time for
    int potential                # the weight of the lines
    int weights[SET_CELLS]       # by empty cell, that of the lines through it
    uint64_t shared[SET_CELLS]   # by empty cell, the others that are on all its lines
    uint64_t live[LINE_WORDS]    # a bit for each line that still counts
    int16_t line_weights[SET_LINES]


cdef inline void weigh(const CellSets* sets, Survey* found, int moves) noexcept nogil:
    """Drops the lines that Maker cannot fill in so many moves, and adds up the others."""
    cdef uint64_t gaps, lines, room = 0, threats = 0, forcing = 0, forks = 0
    cdef uint64_t cells = found.room & ~found.made
    cdef int word, index, cell, lacking, potential = 0
    while cells:
        cell = lowest_bit(cells)
        found.shared[cell] = ~bit(cell)
        cells &= cells - 1
    memset(found.weights, 0, sizeof(found.weights))
    for word in range(LINE_WORDS):
        lines = found.live[word]
        while lines:
            index = 64 * word + lowest_bit(lines)
            lines &= lines - 1
            cells = gaps = sets.lines[index] & ~found.made
            lacking = count_cells(gaps)
            # A line with no gap is part of an overline, or the game would be over.
            if not 0 < lacking <= moves:
                found.left_out = min(found.left_out, lacking or NONE_LEFT_OUT)
                found.live[word] ^= bit(index & 63)
                continue
            room |= sets.lines[index]
            threats |= gaps if lacking == 1 else 0
            forks |= gaps & forcing if lacking == 2 else 0
            forcing |= gaps if lacking == 2 else 0
            found.line_weights[index] = FILLED >> lacking
            potential += FILLED >> lacking
            while cells:
                cell = lowest_bit(cells)
                found.shared[cell] &= gaps
                found.weights[cell] += FILLED >> lacking
                cells &= cells - 1
    found.room, found.threats, found.forcing, found.potential = room, threats, forcing, potential
    found.made, found.forks = found.made & room, forks


cdef inline uint64_t find_pairs(Survey* found) noexcept nogil:
    """Finds the candidates too.

    Domination: a cell is no better, for either side, than another that is on all its lines.
    Pairing, after Hales and Jewett: if two cells are on the same lines, Breaker answers either
    with the other. That guards those lines, and costs it nothing elsewhere.
    """
    cdef uint64_t others, paired = 0, cells = found.room & ~found.made
    cdef int cell
    found.candidates = 0
    while cells:
        cell = lowest_bit(cells)
        cells &= cells - 1
        others = found.shared[cell]
        found.candidates |= 0 if others else bit(cell)
        while others:
            paired |= found.shared[lowest_bit(others)] & bit(cell)
            others &= others - 1
    return paired


cdef inline uint64_t trade(Survey* found) noexcept nogil:
    """Pairs a dominated cell with the other gap of its line, which Maker is given at once.

    Maker could force that exchange anyway. Returns the cell that Breaker gets, if any. Only one is
    made between two weighings, or the stones given might fill a line unseen.
    """
    cdef uint64_t cells = found.forcing & ~found.candidates
    if not cells:
        return 0
    cdef int cell = lowest_bit(cells)
    found.made |= found.shared[cell]
    found.traded |= found.shared[cell] | bit(cell)
    return bit(cell)


cdef inline void drop_lines(const CellSets* sets, Survey* found, uint64_t blocked) noexcept nogil:
    cdef int word
    while blocked:
        for word in range(LINE_WORDS):
            found.live[word] &= ~sets.through[lowest_bit(blocked)][word]
        blocked &= blocked - 1


cdef inline void drop_dominated_lines(const CellSets* sets, Survey* found) noexcept nogil:
    """Drops each line that lacks all the cells which another lacks: it cannot be filled first."""
    cdef uint64_t wider[LINE_WORDS]
    cdef uint64_t lines, gaps
    cdef int word, other, index
    for word in range(LINE_WORDS):
        lines = found.live[word]
        while lines:
            index = lowest_bit(lines)
            lines &= lines - 1
            gaps = sets.lines[64 * word + index] & ~found.made
            if not gaps or gaps == sets.lines[64 * word + index]:
                continue
            memcpy(wider, found.live, sizeof(wider))
            while gaps:
                for other in range(LINE_WORDS):
                    wider[other] &= sets.through[lowest_bit(gaps)][other]
                gaps &= gaps - 1
            for other in range(LINE_WORDS):
                found.live[other] ^= wider[other]
            found.live[word] |= bit(index)
            lines &= found.live[word]


cdef inline void survey(
    const CellSets* sets, uint64_t room, uint64_t made, int moves, bint trades, Survey* found
) noexcept nogil:
    cdef uint64_t blocked = sets.board & ~room, compared = 0
    found.room, found.made, found.traded, found.left_out = room, made, 0, NONE_LEFT_OUT
    memcpy(found.live, sets.all_lines, sizeof(found.live))
    while True:
        drop_lines(sets, found, blocked)
        if found.made & ~compared:
            drop_dominated_lines(sets, found)
            compared = found.made
        weigh(sets, found, moves)
        blocked = find_pairs(found)
        if trades and not blocked and not found.threats:
            blocked = trade(found)
        if not blocked:
            return


cdef inline uint64_t fork_cells(const CellSets* sets, const Survey* found, int cell) noexcept nogil:
    """The cell of a fork and two of the threats that it makes: the only blocks that stop it."""
    cdef uint64_t lines, cells = 0
    cdef int word, index
    for word in range(LINE_WORDS):
        lines = found.live[word] & sets.through[cell][word]
        while lines and count_cells(cells) < 3:
            index = 64 * word + lowest_bit(lines)
            lines &= lines - 1
            if found.line_weights[index] == FILLED >> 2:
                cells |= sets.lines[index] & ~found.made
    return cells


cdef inline int heaviest(const int* weights, uint64_t cells) noexcept nogil:
    cdef int best = 0
    while cells:
        best = max(best, weights[lowest_bit(cells)] * SET_CELLS + lowest_bit(cells))
        cells &= cells - 1
    return best & (SET_CELLS - 1)


cdef inline void reweigh(
    const CellSets* sets, const Survey* found, int* weights, int cell, int doubled, int sign
) noexcept nogil:
    """Adds or removes the weight of the lines through a cell, twice for those through `doubled`."""
    cdef uint64_t lines, cells
    cdef int word, index, weight
    for word in range(LINE_WORDS):
        lines = found.live[word] & sets.through[cell][word]
        while lines:
            index = 64 * word + lowest_bit(lines)
            lines &= lines - 1
            weight = sign * found.line_weights[index]
            if sign < 0 and sets.lines[index] & bit(doubled):
                weight *= 2
            cells = sets.lines[index]
            while cells:
                weights[lowest_bit(cells)] += weight
                cells &= cells - 1


cdef inline bint is_answered(
    const CellSets* sets, const Survey* found, int cell, int* reply
) noexcept nogil:
    """Whether the heaviest reply to Maker's move leaves too little potential for its next one.

    Most moves are refuted so, at far less cost than by two more surveys.
    """
    cdef int weights[SET_CELLS]
    cdef uint64_t empty = found.room & ~found.made ^ bit(cell)
    memcpy(weights, found.weights, sizeof(weights))
    reweigh(sets, found, weights, cell, cell, 1)
    reply[0] = heaviest(weights, empty)
    cdef int potential = found.potential + found.weights[cell] - weights[reply[0]]
    if potential >= FILLED:
        return False
    reweigh(sets, found, weights, reply[0], cell, -1)
    return potential + weights[heaviest(weights, empty)] < FILLED
