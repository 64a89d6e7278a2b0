"""Answers the commands of the Gomocup protocol, whose cells are x,y from 0 at the top left."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from time import monotonic
from typing import TextIO

from inarow_core import Engine, GameKind, GameOverError, InputError, Position, Rules
from inarow_core.referee import MAX_SIDE
from inarow_service.cli.commands.gomocup.terms import ProtocolError, Terms

_OWN, _OTHER = 1, 2
_LINE_LENGTH = 5
_LONGEST_LINE = 4096

Stones = dict[tuple[int, int], int]


class Brain:
    def __init__(self, source: TextIO) -> None:
        self._lines = _lines_of(source)
        self._terms = Terms()
        self._size: tuple[int, int] | None = None
        self._stones: Stones = {}
        self._engines: dict[int, Engine] = {}
        self._asked_at = 0.0
        self._commands: dict[str, Callable[[str], str | None]] = {
            "START": lambda text: self._start(*2 * _numbers(text, "size")),
            "RECTSTART": lambda text: self._start(*_numbers(text, "width,height")),
            "RESTART": lambda _: self._start(*self._started()),
            "INFO": self._info,
            "BEGIN": lambda _: self._move(self._stones),
            "TURN": self._turn,
            "BOARD": self._board,
            "TAKEBACK": self._take_back,
            "ABOUT": lambda _: f'name="inarow", version="{version("inarow")}"',
        }

    def answers(self) -> Iterator[str]:
        """Until END, or the end of the input."""
        for line in self._lines:
            self._asked_at = monotonic()
            word, _, rest = line.partition(" ")
            if word.upper() == "END":
                return
            command = self._commands.get(word.upper(), lambda _: "UNKNOWN command")
            try:
                if answer := command(rest):
                    yield answer
            except (ProtocolError, InputError, GameOverError) as error:
                yield f"ERROR {error}"

    def _start(self, *size: int) -> str:
        width, height = size
        if not _LINE_LENGTH <= min(size) <= max(size) <= MAX_SIDE:
            raise ProtocolError(f"use sides of {_LINE_LENGTH} to {MAX_SIDE}")
        self._size, self._stones = (width, height), {}
        return "OK"

    def _started(self) -> tuple[int, int]:
        if self._size is None:
            raise ProtocolError("send START first")
        return self._size

    def _info(self, text: str) -> None:
        key, _, value = text.partition(" ")
        self._terms.set(key.lower(), value)

    def _turn(self, text: str) -> str:
        x, y = _numbers(text, "x,y")
        return self._move(self._with(self._stones, x, y, _OTHER))

    def _board(self, _: str) -> str | None:
        stones: Stones = {}
        fault = None
        for line in self._lines:
            if line.upper() == "DONE":
                if fault:
                    raise fault
                return self._move(stones)
            try:
                x, y, owner = _numbers(line, "x,y,field")
                stones = self._with(stones, x, y, owner)
            except ProtocolError as error:
                # The rest of the board is read all the same, or its lines would pass for commands.
                fault = fault or error
        return None

    def _take_back(self, text: str) -> str:
        x, y = _numbers(text, "x,y")
        if not self._stones.pop((x, y), None):
            raise ProtocolError(f"{x},{y} has no stone")
        return "OK"

    def _with(self, stones: Stones, x: int, y: int, owner: int) -> Stones:
        width, height = self._started()
        if x >= width or y >= height:
            raise ProtocolError(f"{x},{y} is off the board")
        if (x, y) in stones:
            raise ProtocolError(f"{x},{y} is taken")
        if owner not in (_OWN, _OTHER):
            raise ProtocolError(f"the field of {x},{y} is {owner}; use 1 (own) or 2 (other)")
        return stones | {(x, y): owner}

    def _move(self, stones: Stones) -> str:
        position, engine = self._position(stones), self._engine()
        seconds = self._terms.seconds_for_a_move - (monotonic() - self._asked_at)
        move = engine.best_move(position, time_limit=max(seconds, 1e-3)).move
        self._terms.spend(monotonic() - self._asked_at)
        x, y = move.column - 1, position.rules.height - move.row
        self._stones = stones | {(x, y): _OWN}
        return f"{x},{y}"

    def _position(self, stones: Stones) -> Position:
        width, height = self._started()
        own = sum(owner == _OWN for owner in stones.values())
        if own != len(stones) // 2:
            raise ProtocolError(f"it is not my turn, with {own} of the {len(stones)} stones")
        # In a grid, 1 is the side that began.
        marks = (0, 2, 1) if len(stones) % 2 else (0, 1, 2)
        grid = [marks[stones.get((x, y), 0)] for y in range(height) for x in range(width)]
        exact = self._terms.exact_length
        return Position.from_grid(
            grid, Rules(GameKind.GOMOKU, width=width, height=height, exact_length=exact)
        )

    def _engine(self) -> Engine:
        """Made for the first move, since the memory limit comes after START."""
        hash_mb = self._terms.hash_mb
        if hash_mb not in self._engines:
            self._engines.clear()
            self._engines[hash_mb] = Engine(hash_mb=hash_mb, books=False)
        return self._engines[hash_mb]


def _lines_of(source: TextIO) -> Iterator[str]:
    """Those that are not blank, with single spaces. An overlong one becomes no known command."""
    read = partial(source.readline, _LONGEST_LINE)
    for line in iter(read, ""):
        if len(line) == _LONGEST_LINE and not line.endswith("\n"):
            while (rest := read()) and not rest.endswith("\n"):
                pass
            yield "?"
        elif words := line.split():
            yield " ".join(words)


def _numbers(text: str, form: str) -> list[int]:
    if not re.fullmatch(",".join([" ?[0-9]{1,9} ?"] * len(form.split(","))), text):
        raise ProtocolError(f"expected {form}, in whole numbers from 0")
    return [int(part) for part in text.split(",")]
