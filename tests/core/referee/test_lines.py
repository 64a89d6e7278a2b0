"""Which lines are reported, and how they are drawn."""

import random

import pytest

from inarow_core.referee import (
    Cell,
    GameKind,
    Goal,
    Outcome,
    Position,
    Rules,
    Segment,
    Topology,
)
from tests.reference.referee import Game, Variant, all_lines
from tests.reference.sampling import long_game, random_rules


def names(line):
    return " ".join(map(str, line.cells))


def cells_of(segment):
    (column, row), end = segment.start, segment.end
    length = max(abs(end.column - column), abs(end.row - row)) + 1
    cells = [(column + i * segment.column_step, row + i * segment.row_step) for i in range(length)]
    assert cells[-1] == end
    return cells


@pytest.mark.parametrize("size", [(3, 3, 3), (4, 4, 4), (7, 6, 4), (3, 5, 4), (6, 3, 5), (5, 9, 6)])
@pytest.mark.parametrize("topology", Topology)
def test_every_line_is_completed_by_each_of_its_cells(topology, size):
    # In Notakto one line can be laid with no other stone on the board.
    arguments = dict(zip(("width", "height", "line_length"), size, strict=True))
    rules = Rules(GameKind.TIC_TAC_TOE, topology, Goal.NOTAKTO, **arguments)
    for cells in all_lines(Variant.of(rules)):
        for last in cells:
            position = Position.from_history([*cells - {last}, last], rules)
            assert [frozenset(line.cells) for line in position.lines] == [cells], position


@pytest.mark.parametrize("topology", Topology)
def test_each_line_is_given_once_as_a_walk_with_the_fewest_crossings(topology):
    rng = random.Random(topology.value)
    lines_seen = 0
    for _ in range(80):
        position = long_game(rng, random_rules(rng, max_side=6, topology=topology))[-1]
        walks = Game.of(position).made_walks
        expected = {frozenset(walk.cells) for walk in walks}
        assert sorted(sorted(line.cells) for line in position.lines) == sorted(
            map(sorted, expected)
        )
        for line in position.lines:
            lines_seen += 1
            fewest = min(walk.crossings for walk in walks if set(walk.cells) == set(line.cells))
            assert (line.cells, fewest) in [(walk.cells, walk.crossings) for walk in walks]
            assert len(line.segments) == fewest + 1
            assert tuple(cell for part in line.segments for cell in cells_of(part)) == line.cells
    assert lines_seen > 30


def test_a_diagonal_changes_slope_at_a_mirrored_edge():
    rules = Rules(topology=Topology.MOBIUS, goal=Goal.NOTAKTO, gravity=False)
    (line,) = Position.from_moves("g1 a5 b4 c3", rules).lines
    assert names(line) == "c3 b4 a5 g1"
    assert line.segments == (
        Segment(Cell(3, 3), Cell(1, 5), -1, 1),
        Segment(Cell(7, 1), Cell(7, 1), -1, -1),
    )


def test_a_stone_does_not_count_twice_at_a_projective_corner():
    rules = Rules(GameKind.TIC_TAC_TOE, Topology.PROJECTIVE)
    assert Position.from_moves("b2 a2 c3", rules).outcome is Outcome.ONGOING


def test_a_line_counts_if_any_of_its_walks_does():
    rules = Rules(GameKind.TIC_TAC_TOE, Topology.KLEIN, exact_length=True)
    position = Position.from_moves("a1 a2 c1 b1 b2 b3 a3", rules)
    assert position.outcome is Outcome.FIRST_WINS
    assert [names(line) for line in position.lines] == ["a3 a1 b2"]


def test_a_line_has_the_length_of_the_rules():
    position = Position.from_moves("121212121", Rules(width=9, height=8, line_length=5))
    assert [names(line) for line in position.lines] == ["a1 a2 a3 a4 a5"]


def test_a_long_run_is_several_lines_in_a_fixed_order():
    for moves in ("112244553", "554422113"):
        lines = Position.from_moves(moves).lines
        assert [names(line) for line in lines] == ["a1 b1 c1 d1", "b1 c1 d1 e1"]
