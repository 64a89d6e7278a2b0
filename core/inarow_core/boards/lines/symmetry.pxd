from inarow_core.referee.rules cimport Rules


cdef bytes find_symmetries(Rules rules)
