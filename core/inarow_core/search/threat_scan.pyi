from inarow_core.referee import Rules
from inarow_core.referee.geometry import Geometry

def scan(
    rules: Rules, geometry: Geometry, stones: bytes
) -> tuple[list[int], list[int], list[int]]: ...
