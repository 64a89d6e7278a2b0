"""The sentences that explain an illegal move."""

from typing import TYPE_CHECKING

from inarow_core.referee.cells import Cell
from inarow_core.referee.enums import IllegalReason
from inarow_core.referee.errors import IllegalMoveError, show_number

if TYPE_CHECKING:
    from inarow_core.referee.rules import Rules


def illegal_move(
    reason: IllegalReason,
    rules: "Rules",
    move: Cell,
    *,
    ply: int,
    landing_row: int,
    field: str,
    place: str = "",
) -> IllegalMoveError:
    """The error for `move` as move number `ply`. `landing_row` is its column's lowest free row."""
    match reason:
        case IllegalReason.GAME_OVER:
            mend = "remove the moves after it" if place else "no move can follow"
            cause = f"the game ended with move {ply - 1}; {mend}"
        case IllegalReason.WRONG_TURN:
            cause = f"it is the {'first' if ply % 2 else 'second'} player's turn"
        case IllegalReason.OFF_BOARD:
            cause = _off_board(rules, move)
        case IllegalReason.COLUMN_FULL:
            cause = f"column {move.column} is full; choose another column"
        case IllegalReason.OCCUPIED:
            cause = f"{move} already holds a stone; choose an empty cell"
        case IllegalReason.FLOATING:
            landing = Cell(move.column, landing_row)
            cause = f"{move} has an empty cell below it; a stone in that column lands on {landing}"
    message = f"{place}: {cause}." if place else f"{cause}."
    return IllegalMoveError(message, field, "ILLEGAL_MOVE", ply, reason)


def _off_board(rules: "Rules", move: Cell) -> str:
    if not 1 <= move.column <= rules.width:
        column = show_number(move.column)
        return f"there is no column {column}; columns count from 1 to {rules.width}"
    if move.row == 0 and not rules.gravity:
        return f"a move without gravity needs a row; rows count from 1 to {rules.height}"
    return f"there is no row {show_number(move.row)}; rows count from 1 to {rules.height}"
