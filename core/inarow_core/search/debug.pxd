# `make sanitize` defines INAROW_DEBUG, and then a broken invariant aborts with its description.
cdef extern from * nogil:
    """
    #ifdef INAROW_DEBUG
    #define inarow_invariant(holds, text) ((holds) ? (void)0 : Py_FatalError(text))
    #else
    #define inarow_invariant(holds, text) ((void)(text))
    #endif
    """
    void invariant "inarow_invariant"(bint holds, const char* text) noexcept
