from itertools import islice, pairwise

import pytest

from inarow_core import GameKind, Goal, Outcome, Rules, Topology
from inarow_service.cli.commands.load.positions import played_positions


def sample(rules, count, seed=1):
    return list(islice(played_positions(rules, seed), count))


def test_the_seed_fixes_the_games():
    first, again, other = ([each.moves for each in sample(Rules(), 60, seed)] for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    "rules",
    [
        Rules(GameKind.TIC_TAC_TOE, Topology.KLEIN, Goal.NOTAKTO),
        Rules(GameKind.GOMOKU, Topology.TORUS),
        Rules(topology=Topology.MOBIUS, goal=Goal.MISERE, width=10, height=4),
    ],
    ids=str,
)
def test_every_position_can_be_searched(rules):
    assert {(each.rules, each.outcome) for each in sample(rules, 25)} == {(rules, Outcome.ONGOING)}


def test_the_games_are_varied_and_reach_the_late_middle_game():
    positions = sample(Rules(), 300)
    assert len({each.board for each in positions}) > 240
    assert max(each.ply for each in positions) > 28


def test_no_player_passes_over_a_win():
    for position, following in pairwise(sample(Rules(), 300)):
        if any(position.play(move).lines for move in position.legal_moves):
            assert following.ply == 0
