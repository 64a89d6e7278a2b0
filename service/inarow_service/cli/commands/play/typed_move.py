"""One move as a player types it."""

import re
import unicodedata

from inarow_core import Cell, InputError, Rules

_MOVE = re.compile(r"(?P<number>[0-9]{1,3})|(?P<letter>[a-z])(?P<row>[1-9][0-9]?)?")


def read_move(text: str, rules: Rules) -> Cell:
    """Reads "4", "d" or "d1". Whether the move is legal is the referee's to say."""
    found = _MOVE.fullmatch(unicodedata.normalize("NFKC", text).lower())
    if not found or not (rules.gravity or found["row"]):
        wanted = f"a column from 1 to {rules.width}" if rules.gravity else "a cell such as b2"
        raise InputError(f"type {wanted}, or hint, undo, new, help or quit.", "move")
    if found["number"]:
        return Cell(int(found["number"]))
    return Cell(ord(found["letter"]) - ord("a") + 1, int(found["row"] or 0))
