from typing import Final

WON: Final[int]
PROVEN: Final[int]
ESTIMATE_LIMIT: Final[int]
ESTIMATE_UNIT: Final[int]
