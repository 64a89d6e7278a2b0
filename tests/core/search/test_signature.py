"""The node counts of fixed searches, which show whether a change altered any search.

A change that means to alter one updates its figure here; one that does not must leave them all.
They are the same on every CPU build.
"""

from random import Random

import pytest

from inarow_core import Engine, GameKind, Goal, Level, Position, Rules, Topology
from tests.core.positions import tense_position


def positions(empty_cells, *all_rules):
    rng = Random(0)
    return [tense_position(rng, rules, empty_cells) for rules in all_rules for _ in range(4)]


def every_topology(**fields):
    return [Rules(topology=topology, **fields) for topology in Topology]


def every_goal(**fields):
    return [Rules(goal=goal, **fields) for goal in Goal]


def gomoku_openings():
    return [
        Position.from_moves(moves, Rules(GameKind.GOMOKU, topology))
        for moves in ("h8 h9 j10 g7", "h8 i9 i7 g9 h9 h10", "b2 a1 c1 o15 b3")
        for topology in (Topology.PLANE, Topology.KLEIN)
    ]


def solving(engine, position):
    return engine.solve(position).stats.nodes


def playing(**strength):
    return lambda engine, position: engine.best_move(position, **strength).stats.nodes


def analyzing(deepenings):
    def search(engine, position):
        analyses = zip(range(deepenings), engine.analyze(position), strict=False)
        return max(analysis.stats.nodes for _, analysis in analyses)

    return search


WIDE, TALL = Rules(width=9, height=5), Rules(width=9, height=7)
SMALL_FREE = {"width": 5, "height": 4, "gravity": False}
FREE_FIVES = {"width": 5, "height": 5, "line_length": 5, "gravity": False}
SEARCHES = {
    "solve 7x6": (solving, lambda: positions(30, *every_topology())),
    "solve other sizes": (solving, lambda: positions(28, WIDE, TALL)),
    "solve exact_length": (solving, lambda: positions(26, *every_topology(exact_length=True))),
    "solve on line tables": (solving, lambda: positions(13, *every_goal(**SMALL_FREE))),
    "solve by blocking": (solving, lambda: positions(19, *every_topology(**FREE_FIVES))),
    "solve misère": (solving, lambda: positions(22, *every_topology(goal=Goal.MISERE))),
    "perfect 7x6": (playing(), lambda: positions(29, *every_topology())),
    "analyze 7x6": (analyzing(9), lambda: positions(27, *every_topology())),
    "depth 10": (playing(depth=10), lambda: positions(38, *every_topology(), WIDE, TALL)),
    "depth 10 misère": (
        playing(depth=10),
        lambda: positions(36, *every_topology(goal=Goal.MISERE)),
    ),
    "depth 6 on line tables": (
        playing(depth=6),
        lambda: positions(114, *every_goal(width=12, height=10, exact_length=True)),
    ),
    "hard 7x6": (playing(level=Level.HARD, seed=1), lambda: positions(36, *every_topology())),
    "normal gomoku": (playing(level=Level.NORMAL, seed=1), gomoku_openings),
    "hard gomoku": (playing(level=Level.HARD, seed=1), gomoku_openings),
    "analyze gomoku": (analyzing(5), gomoku_openings),
}
SIGNATURE = {
    "solve 7x6": 281_271,
    "solve other sizes": 190_756,
    "solve exact_length": 91_294,
    "solve on line tables": 83_673,
    "solve by blocking": 94_373,
    "solve misère": 28_576,
    "perfect 7x6": 128_336,
    "analyze 7x6": 277_906,
    "depth 10": 97_710,
    "depth 10 misère": 116_080,
    "depth 6 on line tables": 99_063,
    "hard 7x6": 2_299,
    "normal gomoku": 1_526,
    "hard gomoku": 2_417,
    "analyze gomoku": 316_412,
}


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_visits_as_many_nodes_as_before(name):
    search, make_positions = SEARCHES[name]
    engine = Engine(hash_mb=16, books=False)
    assert sum(search(engine, position) for position in make_positions()) == SIGNATURE[name]
