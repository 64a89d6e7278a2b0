# Reading a str without the GIL, with the differences that change nothing folded away.
from cpython.unicode cimport (
    PyUnicode_DATA, PyUnicode_FromObject, PyUnicode_GET_LENGTH, PyUnicode_KIND
)
from libc.stdint cimport uint8_t, uint16_t, uint32_t


cdef enum:
    TEXT_LIMIT = 16384   # bytes of UTF-8
    IGNORED = -1


# Borrowed from a str, which the reader must keep alive.
cdef struct Text:
    const void* data
    int character_size
    Py_ssize_t length


cdef inline str plain_str(text):
    """Accepts a subclass of str, such as numpy's, which a typed argument would refuse."""
    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}")
    return PyUnicode_FromObject(text)


cdef inline Text text_of(str string) noexcept:
    return Text(PyUnicode_DATA(string), PyUnicode_KIND(string), PyUnicode_GET_LENGTH(string))


cdef inline int character_at(const Text* text, Py_ssize_t index) noexcept nogil:
    if text.character_size == 1:
        return (<const uint8_t*>text.data)[index]
    if text.character_size == 2:
        return (<const uint16_t*>text.data)[index]
    return (<const uint32_t*>text.data)[index]


cdef inline int folded_at(const Text* text, Py_ssize_t index) noexcept nogil:
    """In lower case and half width; any space as " ", any line end as "\\n"; or IGNORED."""
    cdef int character = character_at(text, index)
    if c"," <= character <= c"9":
        return character
    if 0xFF01 <= character <= 0xFF5E:
        character -= 0xFF01 - c"!"
    if c"A" <= character <= c"Z":
        return character + (c"a" - c"A")
    if character in (0x09, 0xA0, 0x3000):   # tab, no-break space, ideographic space
        return c" "
    if character == c"\r":
        return c"\n"
    if character == 0xFEFF or 0xFE00 <= character <= 0xFE0F:   # BOM, variation selectors
        return IGNORED
    return character


cdef inline str folded(const Text* text):
    cdef list characters = []
    cdef Py_ssize_t index
    cdef int character
    for index in range(text.length):
        character = folded_at(text, index)
        if character != IGNORED:
            characters.append(chr(character))
    return "".join(characters)


cdef inline bint is_too_long(const Text* text) noexcept nogil:
    if text.length > TEXT_LIMIT:
        return True
    if 4 * text.length <= TEXT_LIMIT:
        return False
    cdef Py_ssize_t index
    cdef int character
    cdef int size = 0
    for index in range(text.length):
        character = character_at(text, index)
        size += 1 + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000)
    return size > TEXT_LIMIT
