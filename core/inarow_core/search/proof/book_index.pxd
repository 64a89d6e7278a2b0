# Lookups in the opening books. inarow_core.books reads and checks the files.
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t


cdef enum:
    NOT_IN_BOOK = 1000
    # Further from the root than this, a book is too sparse to be worth a look at each node.
    BOOK_REACH = 6
    TWELVE_PLY = 12
    TWELVE_PLY_RECORD = 5


cdef struct Books:
    const uint64_t* keys        # our own books, sorted: smallest_image of the last mover's key
    const int8_t* scores
    const uint8_t* followed     # not 0 where the book goes on with the engine's own games
    int64_t count
    const uint8_t* twelve_ply   # the 7x6 book of bitbully-databases
    int64_t twelve_ply_count
    int last_ply                # no book has a later position; -1 without books


cdef class BookIndex:
    cdef Books books
    cdef tuple buffers


cdef inline int64_t place_in_own_book(const Books* books, uint64_t key) noexcept nogil:
    """-1 if it has none."""
    cdef int64_t first = 0, count = books.count
    while count > 1:
        if books.keys[first + count // 2] <= key:
            first += count // 2
        count -= count // 2
    return first if count and books.keys[first] == key else -1


cdef inline int own_book_score(const Books* books, uint64_t key) noexcept nogil:
    cdef int64_t place = place_in_own_book(books, key)
    return NOT_IN_BOOK if place < 0 else <int>books.scores[place]


cdef inline Books books_in_reach(BookIndex index, int ply) noexcept nogil:
    """What a search from this ply looks up. `index` may be None."""
    cdef Books books
    books.last_ply = -1
    if index is not None:
        books = index.books
        books.last_ply = min(books.last_ply, max(ply + BOOK_REACH, <int>TWELVE_PLY))
    return books


cdef inline int32_t twelve_ply_code_at(const uint8_t* record) noexcept nogil:
    return <int32_t>(<uint32_t>record[0] << 24 | record[1] << 16 | record[2] << 8 | record[3])


cdef inline int twelve_ply_score(
    const Books* books, uint64_t first_player, uint64_t filled
) noexcept nogil:
    """Looks up a 7x6 position of 12 stones.

    A record is a big-endian signed code and a signed byte, and they are sorted by code. The code
    lists each column from the left, bottom up: 10 for a first player's stone, 11 for a second's,
    then 0; one more 0 ends it. Of two mirror images only one is stored. The byte is 0
    for a draw, else 100 less the plies to the end, negated if the first player loses.
    """
    cdef uint32_t code = 0, mirrored = 0, stack
    cdef int column, length, used = 1, value, score
    cdef uint64_t cell
    cdef int64_t first, count
    cdef const uint8_t* record
    for column in range(7):
        stack, length = 0, 1
        cell = <uint64_t>1 << (7 * column)
        while filled & cell:
            stack = stack << 2 | (2 if first_player & cell else 3)
            length += 2
            cell <<= 1
        code = code << length | stack << 1
        mirrored |= (stack << 1) << used
        used += length
    code <<= 1
    for _ in range(2):
        first, count = 0, books.twelve_ply_count
        while count > 1:
            record = books.twelve_ply + TWELVE_PLY_RECORD * (first + count // 2)
            if twelve_ply_code_at(record) <= <int32_t>code:
                first += count // 2
            count -= count // 2
        record = books.twelve_ply + TWELVE_PLY_RECORD * first
        if twelve_ply_code_at(record) == <int32_t>code:
            value = <int8_t>record[4]
            score = (42 + 2 - (TWELVE_PLY + 100 - abs(value))) // 2
            return 0 if value == 0 else score if value > 0 else -score
        code = mirrored
    return NOT_IN_BOOK
