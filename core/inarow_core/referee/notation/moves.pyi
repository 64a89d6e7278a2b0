from typing import Final

MAX_TEXT_BYTES: Final[int]
