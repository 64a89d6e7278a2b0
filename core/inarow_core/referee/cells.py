"""Cells, and the lines drawn through them."""

from string import ascii_lowercase
from typing import NamedTuple

COLUMN_LETTERS = (ascii_lowercase, ascii_lowercase.replace("i", ""))
"""Indexed by `skip_i`: the whole alphabet, then a Go board's."""


class Cell(NamedTuple):
    """A cell, or a move to it. Columns count from 1 at the left, rows from 1 at the bottom.

    Under gravity a move may leave the row 0.
    """

    column: int
    row: int = 0

    def __str__(self) -> str:
        return name_cell(self)


def name_cell(cell: Cell, skip_i: bool = False) -> str:
    letters = COLUMN_LETTERS[skip_i]
    if 1 <= cell.column <= len(letters) and cell.row >= 0:
        return f"{letters[cell.column - 1]}{cell.row or ''}"
    return f"({cell.column}, {cell.row})"


class Segment(NamedTuple):
    """A straight stretch of a line that crosses no edge. The steps are -1, 0 or 1."""

    start: Cell
    end: Cell
    column_step: int
    row_step: int


class Line(NamedTuple):
    """A completed line in walking order. It crosses an edge between one segment and the next."""

    cells: tuple[Cell, ...]
    segments: tuple[Segment, ...]
