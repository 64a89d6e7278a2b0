"""Cells, and the lines drawn through them."""

from string import ascii_lowercase
from typing import NamedTuple


class Cell(NamedTuple):
    """A cell, or a move to it. Columns count from 1 at the left, rows from 1 at the bottom.

    Under gravity a move may leave the row 0.
    """

    column: int
    row: int = 0

    def __str__(self) -> str:
        if 1 <= self.column <= len(ascii_lowercase) and self.row >= 0:
            return f"{ascii_lowercase[self.column - 1]}{self.row or ''}"
        return f"({self.column}, {self.row})"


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
