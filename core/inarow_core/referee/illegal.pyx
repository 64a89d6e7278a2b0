"""The error for an illegal move. It is Cython because a batch may hold thousands."""

from inarow_core.referee.cells import COLUMN_LETTERS
from inarow_core.referee.enums import IllegalReason
from inarow_core.referee.errors import LARGEST_SHOWN, IllegalMoveError, show_number

from cpython.object cimport PyObject, PyTypeObject

from inarow_core.referee.board cimport COLUMN_FULL, GAME_OVER, OCCUPIED, OFF_BOARD, WRONG_TURN

cdef tuple REASONS = (None, *IllegalReason)


cdef object new_error(kind, tuple args, field, reason, ply, illegal):
    """An InputError, made without its __init__, which costs as much as judging a game."""
    error = (<PyTypeObject*>kind).tp_new(kind, <PyObject*>args, NULL)
    error.field = field
    error.reason = reason
    error.ply = ply
    error.illegal = illegal
    return error


cdef object illegal_move(int reason, int ply, str field, str message):
    return new_error(IllegalMoveError, (message,), field, "ILLEGAL_MOVE", ply, REASONS[reason])


cdef str illegal_cause(
    const Rulebook* rules, int reason, int ply, column, row, int landing_row, bint skip_i
):
    """Why move number `ply` is illegal. `landing_row` is its column's lowest free row."""
    if reason == GAME_OVER:
        return f"the game ended with move {ply - 1}; no move can follow"
    if reason == WRONG_TURN:
        return f"it is the {'first' if ply % 2 else 'second'} player's turn"
    if reason == OFF_BOARD:
        return off_board(rules, column, row)
    if reason == COLUMN_FULL:
        return f"column {column} is full; choose another column"
    letter = COLUMN_LETTERS[skip_i][column - 1]
    if reason == OCCUPIED:
        return f"{letter}{row} already holds a stone; choose an empty cell"
    return (
        f"{letter}{row} has an empty cell below it; a stone in that column lands on "
        f"{letter}{landing_row}"
    )


cdef str off_board(const Rulebook* rules, column, row):
    if not 1 <= column <= rules.width:
        return f"there is no column {shown(column)}; columns count from 1 to {rules.width}"
    if row == 0 and not rules.gravity:
        return f"a move without gravity needs a row; rows count from 1 to {rules.height}"
    return f"there is no row {shown(row)}; rows count from 1 to {rules.height}"


cdef inline object shown(number):
    return number if 0 <= number <= LARGEST_SHOWN else show_number(number)
