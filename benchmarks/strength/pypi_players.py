"""Gomoku players from PyPI. `make gomoku-peers` installs each into a folder of its own.

Two of them are both imported as `gomoku`, so a process can load only one. All play on 15x15 and
let overlines win.
"""

import contextlib
import io
import random
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.strength.players import Player
from inarow_core import Cell, Position

FOLDER = Path("build/gomoku-peers")
SIZE = 15
SEARCH_SECONDS = 0.5

Spot = tuple[int, int]
"""Row and column, from 0."""
Chooser = Callable[[list[Spot]], Spot]


def limited(search: Callable[..., list[object]]) -> Callable[..., list[object]]:
    """The same search, which finds nothing if it needs more than SEARCH_SECONDS of CPU."""

    def interrupt(*_: object) -> None:
        raise TimeoutError

    def run(*arguments: object, **options: object) -> list[object]:
        signal.signal(signal.SIGPROF, interrupt)
        try:
            signal.setitimer(signal.ITIMER_PROF, SEARCH_SECONDS)
            found = search(*arguments, **options)
            signal.setitimer(signal.ITIMER_PROF, 0)
        except TimeoutError:
            return []
        return found

    return run


def gomoku() -> Chooser:
    """Its strongest player: up to 22 threat-space searches a move."""
    from gomoku.board import Board
    from gomoku.player import ThreatSpace, threat_space

    # Without a limit, one search can run on while its memory grows.
    threat_space.threat_space_search = limited(threat_space.threat_space_search)
    player, seen = ThreatSpace(), []

    def choose(moves: list[Spot]) -> Spot:
        nonlocal player, seen
        # It remembers the line it is playing out, which belongs to one game.
        if moves[:-2] != seen:
            player = ThreatSpace()
        seen = moves
        board = Board()
        for move in moves:
            board.move(*move)
        found = player.make_move(board)
        return found if isinstance(found, tuple) else divmod(int(found), SIZE)

    return choose


def gomoku_terminal() -> Chooser:
    """Level "hard": alpha-beta, three plies."""
    from gomoku.ai import GomokuAI
    from gomoku.board import Board

    Board.SIZE = SIZE

    def choose(moves: list[Spot]) -> Spot:
        board = Board()
        for ply, move in enumerate(moves):
            board.place_stone(*move, 1 + ply % 2)
        return GomokuAI("hard").get_move(board, 1 + len(moves) % 2)

    return choose


def gomokubench() -> Chooser:
    """Level "hard": alpha-beta, three plies."""
    from libs.game import GameSession

    def choose(moves: list[Spot]) -> Spot:
        session = GameSession(SIZE, human_color=1 if len(moves) % 2 else -1, ai_level="hard")
        for move in moves:
            session.state = session.state.next(move)
        return session.play_ai()

    return choose


PEERS = {"gomoku": gomoku, "gomoku-terminal": gomoku_terminal, "gomokubench": gomokubench}


def pypi_player(name: str) -> Player:
    if not (FOLDER / name).is_dir():
        raise SystemExit(f"{FOLDER / name} is missing; run `make gomoku-peers`")
    sys.path.insert(0, str(FOLDER / name))
    choose = PEERS[name]()

    def play(position: Position, seed: int) -> Cell:
        random.seed(seed)
        with contextlib.redirect_stdout(io.StringIO()):
            row, column = choose([(c.row - 1, c.column - 1) for c in position.history])
        return Cell(column + 1, row + 1)

    return play
