"""The engine and OpenSpiel's MCTS bot as players, limited by CPU time so that load is fair."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

import pyspiel

from inarow_core import Cell, Engine, Level, Position, Rules, Stop, Topology


class Player(Protocol):
    def __call__(self, position: Position, seed: int) -> Cell: ...


@contextmanager
def stop_after(cpu_seconds: float) -> Iterator[Stop]:
    """A Stop that is set once the calling thread has computed for so long."""
    stop, finished = Stop(), threading.Event()
    clock = time.pthread_getcpuclockid(threading.get_ident())
    deadline = time.clock_gettime(clock) + cpu_seconds

    def watch() -> None:
        while (left := deadline - time.clock_gettime(clock)) > 0 and not finished.wait(left):
            pass
        stop.set()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield stop
    finally:
        finished.set()
        watcher.join()


def engine_player(engine: Engine, skill: int, cpu_seconds: float) -> Player:
    """Only perfect play has a clock; the other skills count nodes."""

    def choose(position: Position, seed: int) -> Cell:
        if skill != Level.PERFECT.skill:
            return engine.best_move(position, skill=skill, seed=seed).move
        with stop_after(cpu_seconds) as stop:
            return engine.best_move(position, skill=skill, stop=stop).move

    return choose


class Mcts:
    """OpenSpiel's C++ bot, set up as in its own example: UCT constant 2, one rollout, solver on.

    Its own time limit reads the wall clock. So it is given a number of simulations instead, from
    the speed of its last search.
    """

    # Rollouts get shorter as the board fills, so the last speed is a little low.
    HEADROOM = 1.05

    def __init__(self, rules: Rules, cpu_seconds: float) -> None:
        self._rules = rules
        self._cpu_seconds = cpu_seconds
        wraps = rules.topology is Topology.TORUS
        self._game = (
            pyspiel.load_game("connect_four")
            if rules.gravity
            else pyspiel.load_game("gomoku", {"size": rules.width, "wrap": wraps})
        )
        self._opening_speed = self._search(self._game.new_initial_state(), 3000, 0)[1]
        self._speed = self._opening_speed

    def __call__(self, position: Position, seed: int) -> Cell:
        state = self._game.new_initial_state()
        for cell in position.history:
            state.apply_action(self._action(cell))
        if state.is_terminal():
            raise RuntimeError(f"OpenSpiel thinks that {position.moves} is over")
        if position.ply < 2:
            self._speed = self._opening_speed
        simulations = int(self._speed * self._cpu_seconds * self.HEADROOM)
        root, speed = self._search(state, simulations, seed)
        if root.explore_count >= simulations:
            self._speed = speed
        action = root.best_child().action
        return next(cell for cell in position.legal_moves if self._action(cell) == action)

    def _action(self, cell: Cell) -> int:
        row = 0 if self._rules.gravity else cell.row - 1
        return row * self._rules.width + cell.column - 1

    def _search(
        self, state: pyspiel.State, simulations: int, seed: int
    ) -> tuple[pyspiel.SearchNode, float]:
        seed %= 2**31
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(self._game, rollouts, 2.0, simulations, 1000, True, seed, False)
        started = time.thread_time()
        root = bot.mcts_search(state)
        return root, root.explore_count / (time.thread_time() - started)
