# What a search on bitboards carries from node to node.
from inarow_core.search.control cimport Meter
from inarow_core.search.depth.table cimport DepthView
from inarow_core.search.proof.book_index cimport Books
from inarow_core.search.proof.table cimport ProofView
from .ranking cimport Evaluators
from .shape cimport Shape


cdef struct Search:
    Shape shape
    const Evaluators* evaluators
    Meter* meter
    DepthView depth_table
    ProofView view, hot_view
    Books books
    bint parallel   # other threads are solving the same position
