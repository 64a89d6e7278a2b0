import pytest

from inarow_core import GameKind, Level, Rules, Topology
from inarow_service.cli.commands.load import plan
from inarow_service.cli.commands.load.plan import Concurrency, Depth, Rate


def test_depths_come_as_lists_ranges_and_repeated_flags_without_doubles():
    assert plan.parse_depths(["8, 2-4", "3", "361"]) == [Depth(each) for each in (8, 2, 3, 4, 361)]


def test_each_game_gets_strengths_that_it_can_reach():
    games = [Rules(), Rules(GameKind.TIC_TAC_TOE), Rules(GameKind.GOMOKU), Rules(gravity=False)]
    steps = plan.sweep_steps(games, [Rate(1)], [])
    depths, levels = [Depth(4), Depth(8), Depth(12)], [Level.EASY, Level.NORMAL, Level.HARD]
    assert [step.strength for step in steps] == 2 * depths + 2 * levels
    assert [step.strength for step in plan.sweep_steps(games[2:3], [Rate(1)], depths)] == depths


def test_loads():
    assert plan.parse_rates(["0.5,200/s", "1e3"]) == [Rate(0.5), Rate(200), Rate(1000)]
    assert plan.parse_concurrencies(["1,32"]) == [Concurrency(1), Concurrency(32)]


def test_names_are_read_as_people_write_them():
    assert plan.parse_choices("--topology", ["Möbius, TORUS"], Topology) == [
        Topology.MOBIUS,
        Topology.TORUS,
    ]
    assert plan.parse_choices("--level", ["hard,all"], Level) == [
        Level.HARD,
        Level.EASY,
        Level.NORMAL,
        Level.PERFECT,
    ]


@pytest.mark.parametrize(
    ("parse", "flag", "texts"),
    [
        (plan.parse_depths, "--depth", ["0", "999", "9-4", "-1", "4-", "4.5", "4,,6", "", "²"]),
        (plan.parse_rates, "--rate", ["0", "-5", "nan", "inf", "fast", "1e7"]),
        (plan.parse_concurrencies, "--concurrency", ["0", "1.5", "nan", "inf", "10001"]),
    ],
)
def test_a_bad_item_is_refused_by_its_flag(parse, flag, texts):
    for text in texts:
        with pytest.raises(plan.LoadError, match=flag):
            parse([text])
