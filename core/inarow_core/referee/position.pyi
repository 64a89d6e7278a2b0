from collections.abc import Iterable, Sequence
from typing import Protocol, final

from inarow_core.referee.cells import Cell, Line
from inarow_core.referee.enums import Outcome, Side
from inarow_core.referee.rules import Rules

class _Array(Protocol):
    def __len__(self) -> int: ...
    def tolist(self) -> object: ...

@final
class Position:
    """A position under some rules, Connect Four by default. Immutable and hashable.

    The constructor gives the empty board. The `from_` methods raise InputError.
    """

    def __init__(self, rules: Rules | None = None) -> None: ...
    @staticmethod
    def from_moves(text: str, rules: Rules | None = None, *, skip_i: bool = False) -> Position:
        """Replays moves such as "4453" or "b2 a1 c3", or an SGF or .psq record.

        With `skip_i` the columns are lettered as on a Go board, where J follows H.
        """
    @staticmethod
    def from_history(cells: Iterable[Cell | int], rules: Rules | None = None) -> Position:
        """Replays cells, or under gravity bare columns."""
    @staticmethod
    def from_board(text: str, rules: Rules | None = None) -> Position:
        """Reads rows, top first, such as "xo./xx./o.o"."""
    @staticmethod
    def from_grid(
        cells: Sequence[float] | Sequence[Sequence[float]] | _Array, rules: Rules | None = None
    ) -> Position:
        """Reads a flat or 2-D list or array, top row first: 0 empty, 1 x, 2 o."""
    def play(self, move: Cell | int, side: Side | None = None) -> Position:
        """The position after a move to a cell or column. Raises IllegalMoveError."""
    @property
    def rules(self) -> Rules: ...
    @property
    def ply(self) -> int:
        """Stones on the board."""
    @property
    def to_move(self) -> Side | None:
        """None once the game is over."""
    @property
    def outcome(self) -> Outcome: ...
    @property
    def lines(self) -> tuple[Line, ...]:
        """Each completed line once, as its walk with the fewest edge crossings."""
    @property
    def legal_moves(self) -> tuple[Cell, ...]:
        """By column under gravity; otherwise by row from the bottom, then by column."""
    @property
    def last_move(self) -> Cell | None: ...
    @property
    def history(self) -> tuple[Cell, ...] | None:
        """None if the game began from a board or grid."""
    @property
    def moves(self) -> str | None:
        """The history as "4,4,5" or "b2,a1"."""
    @property
    def board(self) -> str:
        """Rows top first, split by "/", with "x", "o" and "."."""
    @property
    def grid(self) -> bytes:
        """Top row first: 0 empty, 1 x, 2 o."""
    @property
    def stones(self) -> bytes:
        """Like `grid`, but bottom row first."""
