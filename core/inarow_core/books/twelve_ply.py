"""Maps the 12-ply book for 7x6 that Markus Thill publishes as bitbully-databases (MIT).

search/proof/book_index.pxd describes its records and looks them up.
"""

import mmap
import zlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from inarow_core.books.book_file import BookError

_CRC32 = 0xC477AA77
_MEND = "reinstall bitbully-databases 0.0.2, or turn books off"


@cache
def twelve_ply_book() -> mmap.mmap:
    package = find_spec("bitbully_databases")
    if package is None or package.origin is None:
        raise BookError(f"the 12-ply book is not installed; {_MEND}")
    return map_book(Path(package.origin).parent / "assets" / "book_12ply_distances.dat")


def map_book(path: Path) -> mmap.mmap:
    try:
        with path.open("rb") as file:
            # Read in pieces, so that checking does not make the whole book resident.
            checksum = 0
            while piece := file.read(1 << 18):
                checksum = zlib.crc32(piece, checksum)
            if checksum != _CRC32:
                raise BookError(f"the book {path} is damaged (its checksum is wrong); {_MEND}")
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise BookError(f"cannot read the book {path}: {error.strerror}; {_MEND}") from error
