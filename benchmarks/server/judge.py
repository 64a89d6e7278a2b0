"""JudgeGames over gRPC against OpenSpiel replaying the same games in process."""

import random
import statistics
import time
from collections.abc import Callable

import grpc
import pyspiel

from benchmarks.server.workload import CHANNEL_OPTIONS, print_table, random_game
from inarow.v1 import engine_pb2, engine_pb2_grpc, game_pb2
from inarow_core import Rules
from tests.servers import running_server

GAMES = 10_000
ROUNDS = 15
OUTCOME_BY_RETURN = {
    1: game_pb2.OUTCOME_FIRST_WINS,
    -1: game_pb2.OUTCOME_SECOND_WINS,
    0: game_pb2.OUTCOME_DRAW,
}


def replay_with_open_spiel(games: list[list[int]]) -> list[float]:
    new_state = pyspiel.load_game("connect_four").new_initial_state
    returns = []
    for actions in games:
        state = new_state()
        play = state.apply_action
        for action in actions:
            play(action)
        returns.append(state.player_return(0))
    return returns


def seconds_for(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main() -> None:
    chance = random.Random(1)
    histories = [random_game(Rules(), chance).history for _ in range(GAMES)]
    # OpenSpiel is handed numbers and checks no move; the server parses text and checks each.
    actions = [[cell.column - 1 for cell in history] for history in histories]
    texts = ["".join(str(cell.column) for cell in history) for history in histories]
    with (
        running_server() as server,
        grpc.insecure_channel(server.grpc_address, CHANNEL_OPTIONS) as channel,
    ):
        stub = engine_pb2_grpc.EngineServiceStub(channel)

        def judge() -> engine_pb2.JudgeGamesResponse:
            return stub.JudgeGames(engine_pb2.JudgeGamesRequest(games=texts))

        expected = [OUTCOME_BY_RETURN[value] for value in replay_with_open_spiel(actions)]
        if [verdict.outcome for verdict in judge().verdicts] != expected:
            raise SystemExit("The two referees disagree.")
        rounds = [
            (seconds_for(lambda: replay_with_open_spiel(actions)), seconds_for(judge))
            for _ in range(ROUNDS)
        ]
    theirs, ours = map(statistics.median, zip(*rounds, strict=True))
    print_table(
        [f"{GAMES:,} random Connect Four games", "ms", "Games/s", "Speed"],
        [
            [name, f"{seconds * 1000:.1f}", f"{GAMES / seconds:,.0f}", f"{theirs / seconds:.1f}x"]
            for name, seconds in (("OpenSpiel, in process", theirs), ("JudgeGames, gRPC", ours))
        ],
    )


if __name__ == "__main__":
    main()
