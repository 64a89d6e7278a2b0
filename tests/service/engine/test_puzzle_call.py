"""GetPuzzle over the wire. tests/core/coach/test_puzzles.py checks that the puzzles are sound."""

import pytest

from inarow_core import Engine, Rules, Topology, find_puzzle
from tests.service.callers import refusal

AMPLE = {"seconds": 100}


def test_a_seed_gives_the_librarys_puzzle(any_port):
    klein = Rules(topology=Topology.KLEIN)
    wanted = find_puzzle(Engine(hash_mb=8), klein, 3, seed=0, time_limit=100)
    rules = {"topology": "TOPOLOGY_KLEIN"}
    answer = any_port("GetPuzzle", rules=rules, win_in=3, seed=0, time_limit=AMPLE)
    assert answer.state.position.moves == wanted.position.moves
    assert tuple((cell.column, cell.row) for cell in answer.solution) == wanted.solution
    assert (answer.difficulty, answer.cause) == (wanted.difficulty, wanted.cause)


def test_without_a_seed_the_puzzles_vary(grpc_port):
    boards = {grpc_port("GetPuzzle", win_in=2, time_limit=AMPLE).state.board for _ in range(3)}
    assert len(boards) > 1


@pytest.mark.parametrize(
    ("game", "win_in", "time_limit", "code", "reason"),
    [
        ("CONNECT_FOUR", 0, AMPLE, "INVALID_ARGUMENT", "OUT_OF_RANGE"),
        ("CONNECT_FOUR", 8, AMPLE, "INVALID_ARGUMENT", "OUT_OF_RANGE"),
        ("TIC_TAC_TOE", 6, AMPLE, "FAILED_PRECONDITION", "NO_PUZZLE"),
        ("GOMOKU", 7, {"nanos": 1_000_000}, "FAILED_PRECONDITION", "PUZZLE_TIMED_OUT"),
        # The hop to a worker takes all of this time, yet the server is idle.
        ("GOMOKU", 7, {"nanos": 1}, "FAILED_PRECONDITION", "PUZZLE_TIMED_OUT"),
    ],
)
def test_a_puzzle_that_cannot_be_had_is_refused(grpc_port, game, win_in, time_limit, code, reason):
    rules = {"game": f"GAME_KIND_{game}"}
    request = {"rules": rules, "win_in": win_in, "time_limit": time_limit}
    error = refusal(grpc_port, "GetPuzzle", seed=4, **request)
    assert (error.code, error.reason, error.metadata["field"]) == (code, reason, "win_in")
