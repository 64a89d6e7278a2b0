"""Picks the board representation for a set of rules."""

from array import array
from functools import lru_cache

from inarow_core.referee import Goal, Rules
from inarow_core.referee.geometry import geometry_of
from inarow_core.search.builds import drop_kernel
from inarow_core.search.line_search import LineLayout
from inarow_core.search.searcher import Layout
from inarow_core.search.weights import drop_weights, line_weights, network_weights

CACHED_RULES = 64


def board_class(rules: Rules) -> int | None:
    """The bitboard kernel that serves these rules, or None if they need line tables.

    The kernels' threat shortcuts assume that a line wins, and that a further stone never undoes
    one. Their rotations assume that a line crosses each edge at most once.
    """
    bits = rules.width * (rules.height + 1)
    if not rules.gravity or rules.goal is not Goal.NORMAL or rules.exact_length:
        return None
    if bits > 128 or rules.line_length > min(rules.width, rules.height):
        return None
    if (rules.width, rules.height, rules.line_length) == (7, 6, 4):
        return 76
    return 64 if bits <= 64 else 128


@lru_cache(maxsize=CACHED_RULES)
def layout_of(rules: Rules) -> Layout:
    kernel = board_class(rules)
    if kernel is None:
        return LineLayout(rules, geometry_of(rules), array("i", line_weights(rules)))
    return drop_kernel(kernel)(rules, array("i", drop_weights(rules)), network_weights(rules))
