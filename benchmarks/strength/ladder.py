"""The skills against each other."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from benchmarks.strength.boards import Board
from benchmarks.strength.elo import Result, fit_elo
from benchmarks.strength.matches import Game, Schedule, Table, percentile_ms
from benchmarks.strength.players import engine_player
from inarow_core import SKILLS, Engine, Level

GAPS = (1, 4)
_NAMES = {level.skill: f"{level.skill}, {level.name.lower()}" for level in Level}

Matches = dict[tuple[int, int], list[Game]]


def play_ladder(schedule: Schedule, board: Board) -> Matches:
    """The games of each skill against a lower one."""
    engine, matches = Engine(), {}
    for upper, gap in product(SKILLS, GAPS):
        if (lower := upper - gap) in SKILLS:
            players = (engine_player(engine, it, board.perfect_seconds) for it in (upper, lower))
            title = f"ladder {board.name} {upper} against {lower}"
            matches[upper, lower] = schedule.play(title, *players, board.opening)
    return matches


def ladder_table(schedule: Schedule, boards: Sequence[Board]) -> Table:
    titles = ([f"{board.name}: Elo", *(f"v −{gap}" for gap in GAPS)] for board in boards)
    yield ["Skill", *(title for each in titles for title in each)]
    rows: dict[int, list[object]] = {skill: [_NAMES.get(skill, skill)] for skill in SKILLS}
    for board in boards:
        matches = play_ladder(schedule, board)
        points = {pair: sum(game.points for game in games) for pair, games in matches.items()}
        ratings = fit_elo(
            Result(upper - 1, lower - 1, won, schedule.games)
            for (upper, lower), won in points.items()
        )
        for skill, rating in zip(SKILLS, ratings, strict=True):
            scores = (points.get((skill, skill - gap)) for gap in GAPS)
            rows[skill].append(f"{rating:,.0f}")
            rows[skill] += ("" if it is None else f"{it / schedule.games:.1%}" for it in scores)
    yield from rows.values()


def cost_table(schedule: Schedule, boards: Sequence[Board]) -> Table:
    yield ["Skill", *(title for board in boards for title in (f"{board.name}: median", "p99"))]
    rows: dict[int, list[object]] = {skill: [_NAMES.get(skill, skill)] for skill in SKILLS[:-1]}
    for board in boards:
        seconds = defaultdict[int, list[float]](list)
        for (upper, lower), games in play_ladder(schedule, board).items():
            for game in games:
                seconds[upper] += game.own_seconds
                seconds[lower] += game.their_seconds
        for skill, row in rows.items():
            row += (percentile_ms(seconds[skill], percent) for percent in (50, 99))
    yield from rows.values()
