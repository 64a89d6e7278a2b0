# Table keys for drop positions.
#
# In each column, one side's stones plus the filled cells is a number below 2 ** (HEIGHT + 1) that
# no other stack of stones gives. So a key is the whole position, not a hash of it.
from .lanes cimport WIDTH, lanes, lesser
from .shape cimport Shape, mirror_columns, rotate_columns


cdef inline lanes smallest_image(const Shape* shape, lanes key) noexcept nogil:
    """One key for all the positions that the topology's symmetries map onto each other."""
    cdef lanes mirrored = mirror_columns(shape, key)
    cdef lanes smallest = lesser(key, mirrored)
    cdef int columns = shape.turn
    while 0 < columns < WIDTH(shape):
        smallest = lesser(smallest, rotate_columns(shape, key, columns))
        smallest = lesser(smallest, rotate_columns(shape, mirrored, columns))
        columns += shape.turn
    return smallest


cdef inline lanes key_of(const Shape* shape, lanes last_mover, lanes filled) noexcept nogil:
    """The key of the proof table and the books."""
    return smallest_image(shape, last_mover + filled)
