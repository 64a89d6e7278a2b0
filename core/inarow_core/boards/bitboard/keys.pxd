# Table keys for drop positions.
#
# In each column, one side's stones plus the filled cells is a number below 2 ** (HEIGHT + 1) that
# no other stack of stones gives. So a key is the whole position, not a hash of it.
from .lanes cimport WIDTH, bits, first_lane, lanes, lesser, plus, splat
from .shape cimport Shape, mirror_columns, rotate_columns


cdef inline lanes plain_key(lanes last_mover, lanes filled) noexcept nogil:
    return plus(last_mover, filled)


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


cdef inline bint may_meet_images(const Shape* shape, bits own, bits other) noexcept nogil:
    """Whether play from here can reach both a position and a symmetric image of it.

    It cannot if every symmetry moves some stone onto one of the other colour.
    """
    cdef lanes mirrored = mirror_columns(shape, splat(own))
    cdef int columns = shape.turn
    if not first_lane(mirrored) & other:
        return True
    while 0 < columns < WIDTH(shape):
        if not first_lane(rotate_columns(shape, splat(own), columns)) & other:
            return True
        if not first_lane(rotate_columns(shape, mirrored, columns)) & other:
            return True
        columns += shape.turn
    return False
