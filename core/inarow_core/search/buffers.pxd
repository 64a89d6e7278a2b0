# Typed memoryviews would do this too, but add 15,000 lines of C to every module that sees one.
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer


cdef inline void* address_of(object owner, size_t size) except? NULL:
    """The start of a buffer of `size` bytes. The caller keeps its owner alive and unresized."""
    cdef Py_buffer view
    PyObject_GetBuffer(owner, &view, PyBUF_SIMPLE)
    cdef void* address = view.buf
    cdef size_t found = view.len
    PyBuffer_Release(&view)
    if found != size:
        raise ValueError(f"expected a buffer of {size} bytes, not {found}")
    return address
