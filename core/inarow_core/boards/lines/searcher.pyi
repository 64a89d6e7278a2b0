from array import array

from inarow_core.referee import Rules
from inarow_core.search.searcher import Layout

class LineLayout(Layout):
    def __init__(self, rules: Rules, weights: array[int]) -> None: ...
