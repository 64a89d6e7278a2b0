from array import array

from inarow_core.referee import Rules
from inarow_core.referee.geometry import Geometry
from inarow_core.search.searcher import Layout

class LineLayout(Layout):
    def __init__(self, rules: Rules, geometry: Geometry, weights: array[int]) -> None: ...
