from inarow_core.referee.geometry cimport Geometry


cdef bytes find_symmetries(object rules, Geometry geometry)
