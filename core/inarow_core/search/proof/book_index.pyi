from array import array
from mmap import mmap

class BookIndex:
    def __init__(
        self,
        keys: array[int],
        scores: array[int],
        followed: bytes,
        last_ply: int,
        twelve_ply: bytes | mmap,
    ) -> None: ...
