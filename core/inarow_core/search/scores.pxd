# The one scale on which every search scores a move, for the side that makes it:
#
#   WON - n     a proven win, in a game that ends on ply n (counted from the empty board)
#   n - WON     a proven loss, likewise
#   the rest    an estimate within +-ESTIMATE_LIMIT, where ESTIMATE_UNIT is a clear advantage
#
# A score that counts plies from the empty board is the same from wherever it is reached, so a
# table stores it as it is.
cpdef enum:
    WON = 30000
    PROVEN = 29000
    ESTIMATE_LIMIT = 20000
    ESTIMATE_UNIT = 1000


cdef inline bint is_proof(int score) noexcept nogil:
    return score > PROVEN or score < -PROVEN
