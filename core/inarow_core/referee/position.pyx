"""A position: the referee's answer to every question about one moment of a game."""

from operator import index

from inarow_core.referee.enums import Outcome, Side
from inarow_core.referee.errors import quote
from inarow_core.referee.notation.records import read_record

cimport cython
from cpython.long cimport PyLong_AsLongAndOverflow
from libc.stdint cimport int16_t
from libc.string cimport memcpy

from inarow_core.referee.board cimport (
    DRAW, GAME_OVER, LEGAL, NO_ROW, ONGOING, WRONG_TURN,
    Board, Move, Rulebook, check_move, clear, is_made, landing_row, place, stone_of_move,
)
from inarow_core.referee.notation.diagram cimport read_board, read_grid, write_board, write_grid
from inarow_core.referee.geometry cimport MAX_CELLS, MAX_SIDE, NO_CELL, Walk
from inarow_core.referee.illegal cimport illegal_cause, illegal_move
from inarow_core.referee.notation.moves cimport Fault, explain, may_be_record, replay, write_moves
from inarow_core.referee.rules cimport Rules, rules_or_default
from inarow_core.referee.notation.text cimport Text, plain_str, text_of

# Calling an enum costs more than replaying a game.
cdef tuple OUTCOMES = (None, *Outcome)
cdef tuple SIDES = tuple(Side)


cdef int coordinate(number) except? -1:
    """The number itself if some board has it; else -1, which none has."""
    cdef int overflow
    cdef long value = PyLong_AsLongAndOverflow(index(number), &overflow)
    return value if 0 <= value <= MAX_SIDE else -1


@cython.final
@cython.no_gc
cdef class Position:
    """A position under some rules, Connect Four by default. Immutable and hashable.

    The constructor gives the empty board. The `from_` methods raise InputError.
    """

    cdef readonly Rules rules
    cdef Board state
    cdef bint has_history
    cdef int last_cell
    cdef int16_t played[MAX_CELLS]

    def __cinit__(self, rules=None):
        self.rules = rules_or_default(rules)
        self.has_history = True
        self.last_cell = NO_CELL
        clear(&self.state)

    @staticmethod
    def from_moves(text, rules=None, *, bint skip_i=False):
        """Replays moves such as "4453" or "b2 a1 c3", or an SGF or .psq record.

        With `skip_i` the columns are lettered as on a Go board, where J follows H.
        """
        cdef Position position = Position.__new__(Position, rules)
        cdef str string = plain_str(text)
        cdef Text characters = text_of(string)
        cdef Fault fault
        cdef const Rulebook* book = &position.rules.book
        if replay(book, &characters, skip_i, &position.state, position.played, &fault):
            if position.state.ply:
                position.last_cell = position.played[position.state.ply - 1]
            return position
        record = read_record(string, position.rules) if may_be_record(&characters) else None
        if record is None:
            raise explain(&fault, string, position.rules, skip_i)
        clear(&position.state)
        for cell, side, written in record:
            position.advance(cell, side, "moves", written)
        return position

    @staticmethod
    def from_history(cells, rules=None):
        """Replays cells, or under gravity bare columns."""
        cdef Position position = Position.__new__(Position, rules)
        for move in cells:
            position.advance(move, None, "history", None)
        return position

    @staticmethod
    def from_board(text, rules=None):
        """Reads rows, top first, such as "xo./xx./o.o"."""
        cdef Position position = Position.__new__(Position, rules)
        position.has_history = False
        read_board(position.rules, plain_str(text), &position.state)
        return position

    @staticmethod
    def from_grid(cells, rules=None):
        """Reads a flat or 2-D list or array, top row first: 0 empty, 1 x, 2 o."""
        cdef Position position = Position.__new__(Position, rules)
        position.has_history = False
        read_grid(position.rules, cells, &position.state)
        return position

    def play(self, move, side=None):
        """The position after a move to a cell or column. Raises IllegalMoveError."""
        if side is not None and side not in SIDES:
            raise TypeError("side must be a Side or None")
        cdef Position after = Position.__new__(Position, self.rules)
        after.state = self.state
        after.has_history = self.has_history
        memcpy(after.played, self.played, self.state.ply * sizeof(int16_t))
        after.advance(move, side, "move", None)
        return after

    cdef int advance(self, move, side, str field, str written) except -1:
        """Plays in place, on a position that nobody else has seen yet."""
        cdef const Rulebook* book = &self.rules.book
        if not isinstance(move, tuple):
            column, row = move, NO_ROW
        elif len(<tuple>move) == 2:
            column, row = (<tuple>move)[0], (<tuple>move)[1]
        else:
            raise TypeError("a move must be a Cell or a column")
        cdef Move target = Move(coordinate(column), coordinate(row))
        cdef int illegal = check_move(book, &self.state, target)
        if illegal != GAME_OVER and side is not None and side != SIDES[self.state.ply & 1]:
            illegal = WRONG_TURN
        if illegal != LEGAL:
            ply = self.state.ply + 1
            landing = landing_row(book, &self.state, target)
            cause = illegal_cause(book, illegal, ply, index(column), index(row), landing, False)
            if written is not None:
                cause = f"move {ply} ({quote(written)}): {cause}"
            elif field == "history":
                cause = f"move {ply}: {cause}"
            raise illegal_move(illegal, ply, field, f"{cause}.")
        self.last_cell = place(book, &self.state, target)
        self.played[self.state.ply - 1] = self.last_cell
        return 0

    @property
    def ply(self):
        """Stones on the board."""
        return self.state.ply

    @property
    def to_move(self):
        """None once the game is over."""
        return SIDES[self.state.ply & 1] if self.state.outcome == ONGOING else None

    @property
    def outcome(self):
        return OUTCOMES[self.state.outcome]

    @property
    def lines(self):
        """Each completed line once, as its walk with the fewest edge crossings."""
        if self.state.outcome in (ONGOING, DRAW):
            return ()
        cdef const Rulebook* book = &self.rules.book
        cdef int stone = stone_of_move(book, self.state.ply)
        cdef list lines = []
        cdef const Walk* walk
        cdef int reported = -1
        cdef int i
        for i in range(book.walk_count):
            walk = &book.walks[i]
            if walk.line != reported and is_made(book, self.state.stones, walk, stone):
                reported = walk.line
                lines.append(self.rules.geometry.line_of(walk))
        return tuple(lines)

    @property
    def legal_moves(self):
        """By column under gravity; otherwise by row from the bottom, then by column."""
        if self.state.outcome != ONGOING:
            return ()
        cdef const Rulebook* book = &self.rules.book
        cdef tuple cells = self.rules.geometry.cells
        cdef int i
        if not book.gravity:
            return tuple([cells[i] for i in range(book.cell_count) if not self.state.stones[i]])
        return tuple([
            cells[self.state.heights[i] * book.width + i]
            for i in range(book.width)
            if self.state.heights[i] < book.height
        ])

    @property
    def last_move(self):
        return None if self.last_cell == NO_CELL else self.rules.geometry.cells[self.last_cell]

    @property
    def history(self):
        """None if the game began from a board or grid."""
        if not self.has_history:
            return None
        cdef tuple cells = self.rules.geometry.cells
        cdef int i
        return tuple([cells[self.played[i]] for i in range(self.state.ply)])

    @property
    def moves(self):
        """The history as "4,4,5" or "b2,a1"."""
        if not self.has_history:
            return None
        return write_moves(&self.rules.book, self.played, self.state.ply)

    @property
    def board(self):
        """Rows top first, split by "/", with "x", "o" and "."."""
        return write_board(&self.rules.book, &self.state)

    @property
    def grid(self):
        """Top row first: 0 empty, 1 x, 2 o."""
        return write_grid(&self.rules.book, &self.state)

    @property
    def stones(self):
        """Like `grid`, but bottom row first."""
        return (<const char*>self.state.stones)[:self.rules.book.cell_count]

    def __eq__(self, other):
        """Positions are equal when their rules and stones are, however they were reached."""
        if not isinstance(other, Position):
            return NotImplemented
        return self.rules == other.rules and self.stones == other.stones

    def __hash__(self):
        return hash((self.rules, self.stones))

    def __reduce__(self):
        return restore_position, (self.rules, self.moves, self.grid, self.last_move)

    def __repr__(self):
        if self.has_history:
            return f"Position.from_moves({self.moves!r}, {self.rules!r})"
        return f"Position.from_board({self.board!r}, {self.rules!r})"


def restore_position(rules, moves, grid, last_move):
    if moves is not None:
        return Position.from_moves(moves, rules)
    cdef Position position = Position.from_grid(grid, rules)
    if last_move is not None:
        position.last_cell = position.rules.geometry.cells.index(last_move)
    return position
