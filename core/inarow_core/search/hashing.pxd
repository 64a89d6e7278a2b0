# What both transposition tables use to spread their keys.
from libc.stdint cimport uint64_t


cdef extern from * nogil:
    """
    typedef unsigned __int128 wide_key;
    """
    # Cython knows no 128-bit integer, but passes the operators on to C.
    ctypedef unsigned long long wide_key
    const uint64_t GOLDEN "0x9E3779B97F4A7C15ULL"


cdef inline uint64_t scale_hash(uint64_t hashed, uint64_t count) noexcept nogil:
    """A number below `count`, from the top bits of the hash."""
    return <uint64_t>(<wide_key>hashed * count >> 64)
