from inarow_core.books.book_set import BookSet
from inarow_core.referee import Position
from inarow_core.results import Solution
from inarow_core.search.control import Control, Stop
from inarow_core.search.searcher import Searcher

class Solver:
    def __init__(self, table_bytes: int, book_set: BookSet) -> None: ...
    def searcher(self, position: Position, control: Control) -> Searcher: ...
    def solve(
        self,
        position: Position,
        weak: bool,
        threads: int,
        time_limit: float | None,
        stop: Stop | None,
    ) -> Solution: ...
