"""Positions given as a picture of the board, and the checks that some game could end in one."""

from operator import index

from inarow_core.referee.errors import InputError, quote, show_number

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from inarow_core.referee.board cimport clear, is_made, outcome_after, stone_of_move
from inarow_core.referee.geometry cimport MAX_CELLS, MAX_SIDE, Walk
from inarow_core.referee.notation.moves cimport too_long
from inarow_core.referee.notation.text cimport IGNORED, Text, folded_at, is_too_long, text_of

cdef dict STONE_OF_SYMBOL = {
    ord(symbol): stone
    for stone, symbols in enumerate(["._-0⚪", "x1r×🔴", "o2y○🟡"])
    for symbol in symbols
}
cdef const char* SYMBOLS = ".xo"
cdef tuple STONE_NAMES = ("", "x", "o")


cdef list read_rows(str string):
    """The stones of each row that has any cell, top row first."""
    cdef Text text = text_of(string)
    if is_too_long(&text):
        raise too_long("board")
    cdef list rows = []
    cdef list row = []
    cdef bint after_bar = False
    cdef Py_ssize_t at
    cdef int character
    for at in range(text.length + 1):
        character = folded_at(&text, at) if at < text.length else c"\n"
        if character in (c"\n", c"/"):
            if row:
                rows.append(row)
                row = []
            after_bar = False
        elif character == c"|":
            if after_bar:
                row.append(0)
            after_bar = True
        elif character not in (c" ", c",", IGNORED):
            stone = STONE_OF_SYMBOL.get(character)
            if stone is None:
                raise InputError(
                    f"{quote(string[at])} at character {at + 1}, in row {len(rows) + 1} from the "
                    'top, is no cell; write "x", "o" or ".".',
                    "board",
                    "BAD_CHARACTER",
                )
            row.append(stone)
            after_bar = False
    return rows


cdef int check_size(const Rulebook* rules, list rows) except -1:
    cdef set widths = {len(row) for row in rows}
    if len(rows) == rules.height and widths == {rules.width}:
        return 0
    wanted = f"the rules' board is {rules.width} x {rules.height}"
    if len(widths) > 1:
        number = [len(row) == rules.width for row in rows].index(False)
        message = (
            f"row {number + 1} from the top has {len(rows[number])} cells, but {wanted}; "
            f"give every row {rules.width}."
        )
    else:
        message = (
            f"the board is {max(widths, default=0)} x {len(rows)}, but {wanted}; "
            "correct it, or set the rules' game or width and height."
        )
    raise InputError(message, "board", "WRONG_SIZE")


cdef int read_board(Rules rules, str text, Board* board) except -1:
    cdef list rows = read_rows(text)
    check_size(&rules.book, rows)
    cdef bytes stones = b"".join(map(bytes, reversed(rows)))
    clear(board)
    memcpy(board.stones, <const char*>stones, rules.book.cell_count)
    return settle(rules, board, "board")


cdef int read_grid(Rules rules, cells, Board* board) except -1:
    cdef const Rulebook* book = &rules.book
    if len(cells) != book.cell_count:
        raise InputError(
            f"the grid has {len(cells)} cells, but the rules' board is {book.width} x "
            f"{book.height}, which is {book.cell_count}; correct it, or set the rules' game or "
            "width and height.",
            "grid",
            "WRONG_SIZE",
        )
    cdef int at
    clear(board)
    for at in range(book.cell_count):
        stone = index(cells[at])
        if not 0 <= stone <= 2:
            raise InputError(
                f"the value at index {at} is {show_number(stone)}; use 0 for an empty cell, 1 for "
                "the first player and 2 for the second.",
                "grid",
                "OUT_OF_RANGE",
            )
        board.stones[(book.height - 1 - at // book.width) * book.width + at % book.width] = stone
    return settle(rules, board, "grid")


cdef const Walk* find_line(const Rulebook* rules, const uint8_t* stones, int stone) noexcept:
    cdef int i
    for i in range(rules.walk_count):
        if is_made(rules, stones, &rules.walks[i], stone):
            return &rules.walks[i]
    return NULL


cdef bint has_last_stone(const Rulebook* rules, Board* board, int stone) noexcept:
    """Whether one of these stones can be lifted off to leave a game that was still going on.

    With exact_length that can fail on a board with no line: lifting may shorten an overline.
    """
    cdef int cell
    cdef bint ongoing
    for cell in range(rules.cell_count):
        if board.stones[cell] != stone:
            continue
        if rules.gravity and cell // rules.width + 1 != board.heights[cell % rules.width]:
            continue
        board.stones[cell] = 0
        ongoing = find_line(rules, board.stones, stone) == NULL
        board.stones[cell] = stone
        if ongoing:
            return True
    return False


cdef str name_cells(Rules rules, const Walk* walk):
    return " ".join([str(cell) for cell in rules.geometry.line_of(walk).cells])


cdef int count_stones(Rules rules, Board* board, str field) except -1:
    cdef const Rulebook* book = &rules.book
    cdef int[3] counts = [0, 0, 0]
    cdef int cell
    for cell in range(book.cell_count):
        counts[board.stones[cell]] += 1
        board.heights[cell % book.width] += board.stones[cell] != 0
    board.ply = counts[1] + counts[2]
    if book.one_colour and counts[2]:
        raise InputError(
            f"the second player's mark is on {counts[2]} of the cells, but in Notakto both "
            "players place x; write every stone as x, or 1.",
            field,
            "WRONG_STONE_COUNT",
        )
    if not book.one_colour and not 0 <= counts[1] - counts[2] <= 1:
        raise InputError(
            f"the stones number {counts[1]} for x and {counts[2]} for o; x moves first, so give "
            "it as many as o, or one more.",
            field,
            "WRONG_STONE_COUNT",
        )
    return 0


cdef int check_support(Rules rules, const Board* board, str field) except -1:
    cdef int cell
    for cell in range(rules.book.width, rules.book.cell_count):
        if board.stones[cell] and not board.stones[cell - rules.book.width]:
            raise InputError(
                f"the stone on {rules.geometry.cells[cell]} has an empty cell below it; give the "
                "top row first, or turn gravity off.",
                field,
                "FLOATING_STONE",
            )
    return 0


cdef int settle(Rules rules, Board* board, str field) except -1:
    """Derives the rest of a board from its stones, or refuses it because it fits no game."""
    cdef const Rulebook* book = &rules.book
    count_stones(rules, board, field)
    if book.gravity:
        check_support(rules, board, field)
    if board.ply == 0:
        return 0

    cdef int last = stone_of_move(book, board.ply)
    cdef const Walk* own_line = find_line(book, board.stones, last)
    cdef const Walk* other_line = find_line(book, board.stones, 3 - last)
    mover, other = STONE_NAMES[last], STONE_NAMES[3 - last]
    if own_line != NULL and other_line != NULL:
        raise InputError(
            f"both players have a line ({mover} on {name_cells(rules, own_line)}, {other} on "
            f"{name_cells(rules, other_line)}); remove the stones played after the first.",
            field,
            "BOTH_HAVE_LINES",
        )
    if other_line != NULL:
        raise InputError(
            f"{other} has a line on {name_cells(rules, other_line)}, but by the count of stones "
            f"{mover} moved last; remove the stones played after the line.",
            field,
            "PLAYED_AFTER_LINE",
        )
    if not has_last_stone(book, board, last):
        which = f"{mover} on top of a column" if book.gravity else mover
        raise InputError(
            f"the last stone played was an {mover}, but there is no {which} whose removal leaves "
            "a board without a line; check the latest stones.",
            field,
            "NO_LAST_STONE",
        )
    board.outcome = outcome_after(book, board.ply, own_line != NULL)
    return 0


cdef str write_board(const Rulebook* rules, const Board* board):
    cdef char[MAX_CELLS + MAX_SIDE] out
    cdef int length = 0
    cdef int row, column
    for row in reversed(range(rules.height)):
        for column in range(rules.width):
            out[length + column] = SYMBOLS[board.stones[row * rules.width + column]]
        out[length + rules.width] = c"/"
        length += rules.width + 1
    return out[:length - 1].decode("ascii")


cdef bytes write_grid(const Rulebook* rules, const Board* board):
    cdef char[MAX_CELLS] out
    cdef int row
    for row in range(rules.height):
        memcpy(
            &out[(rules.height - 1 - row) * rules.width],
            &board.stones[row * rules.width],
            rules.width,
        )
    return out[:rules.cell_count]
