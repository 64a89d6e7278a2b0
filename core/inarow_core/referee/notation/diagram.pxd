from inarow_core.referee.board cimport Board, Rulebook
from inarow_core.referee.rules cimport Rules


cdef int read_board(Rules rules, str string, Board* board) except -1
cdef int read_grid(Rules rules, cells, Board* board) except -1
cdef str write_board(const Rulebook* rules, const Board* board)
cdef bytes write_grid(const Rulebook* rules, const Board* board)
