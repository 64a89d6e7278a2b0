from inarow_core.referee.board cimport Rulebook


cdef object new_error(kind, tuple args, field, reason, ply, illegal)
cdef object illegal_move(int reason, int ply, str field, str message)
cdef str illegal_cause(
    const Rulebook* rules, int reason, int ply, column, row, int landing_row, bint skip_i
)
