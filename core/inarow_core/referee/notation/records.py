"""Game records as other programs save them. Both formats count rows from the top."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inarow_core.referee.cells import Cell
from inarow_core.referee.enums import Side
from inarow_core.referee.errors import InputError, quote
from inarow_core.referee.rules import Rules

# A group for each of _READERS. `may_be_record` in moves.pyx knows how each begins.
_START = re.compile(r"[\s\ufeff]*(?:(?P<sgf>\(\s*;)|(?P<psq>piskvorky))", re.IGNORECASE)

_SGF_GOMOKU = "4"
_SGF_SIDES = {"B": Side.FIRST, "W": Side.SECOND}
_SGF_SETUP = ("AB", "AW", "AE")

_PSQ_SIZE = re.compile(r"piskvorky\s*([0-9]+)\s*x\s*([0-9]+)", re.IGNORECASE)
_PSQ_MOVE = re.compile(r"([0-9]{1,9})\s*,\s*([0-9]{1,9})(?:\s*,\s*-?[0-9]+)?")
# After the moves come the players' names, a bare number, and a line such as "1,Freestyle15".
# Any other line that starts with two numbers, or a number and a comma, is a damaged move.
_PSQ_TRAILER = re.compile(r"-?[0-9]+(,[^\W\d][^,]*)?|(?!\W*\d+(,|\W+\d)).*")


class RecordedMove(NamedTuple):
    cell: Cell
    side: Side | None
    written: str


def is_record(text: str) -> bool:
    """Whether the text starts as a game record does."""
    return _START.match(text) is not None


def read_record(text: str, rules: Rules) -> list[RecordedMove] | None:
    """None if the text is no record. Raises InputError for one that cannot be read."""
    start = _START.match(text)
    if start is None:
        return None
    reader = _READERS[str(start.lastgroup)]
    return list(reader(text.replace("\ufeff", "").strip(), rules))


def _read_sgf(text: str, rules: Rules) -> Iterator[RecordedMove]:
    """The main line, which takes the first variation at each branch."""
    nodes = _sgf_main_line(text)
    if (game := nodes[0].get("GM", _SGF_GOMOKU)) != _SGF_GOMOKU:
        raise _bad(f"the SGF's GM is {quote(game)}, another game; five in a row is GM[4].")
    if size := nodes[0].get("SZ"):
        width, _, height = size.partition(":")
        _check_size(width, height or width, rules)
    for node in nodes:
        if any(name in node for name in _SGF_SETUP):
            raise _bad("the SGF sets stones with AB, AW or AE; write them as moves, or as a board.")
        for name in (name for name in node if name in _SGF_SIDES):
            written = f"{name}[{node[name]}]"
            if not re.fullmatch("[a-z]{2}", point := node[name].lower()):
                raise _bad(f"{quote(written)} is no move to a cell; write one such as B[hh].")
            column, row = (ord(letter) - ord("a") + 1 for letter in point)
            yield RecordedMove(Cell(column, rules.height + 1 - row), _SGF_SIDES[name], written)


def _sgf_main_line(text: str) -> list[dict[str, str]]:
    from sgfmill import sgf_grammar

    data = text.encode(errors="replace")
    try:
        tree = sgf_grammar.parse_sgf_game(data)
    except ValueError as error:
        raise _bad(f"the SGF cannot be read ({error}); check its brackets.") from None
    # sgfmill passes over what follows the first game, and blanks a name in lower case.
    if sgf_grammar.tokenise(data)[1] < len(data):
        raise _bad("more text follows the SGF's first game; send one game at a time.")
    nodes = [
        {name: b"][".join(values).decode().strip() for name, values in node.items()}
        for node in sgf_grammar.main_sequence_iter(tree)
    ]
    if any("" in node for node in nodes):
        raise _bad("an SGF property is named in lower case; write B[hh], not b[hh].")
    return nodes


def _read_psq(text: str, rules: Rules) -> Iterator[RecordedMove]:
    """Gomocup's format: a heading, then "column,row,milliseconds" for each move."""
    heading, *lines = map(str.strip, text.splitlines())
    size = _PSQ_SIZE.match(heading)
    if size is None or heading.count(",") > 3:
        raise _bad('line 1 is no .psq heading; write one such as "Piskvorky 15x15, 11:11, 0".')
    _check_size(size[1], size[2], rules)
    in_trailer = False
    for number, line in enumerate(lines, 2):
        move = _PSQ_MOVE.fullmatch(line)
        if move and not in_trailer:
            yield RecordedMove(Cell(int(move[1]), rules.height + 1 - int(move[2])), None, line)
        elif move or _PSQ_SIZE.match(line):
            raise _bad(
                f"line {number} ({quote(line)}) follows the end of the moves; check above it."
            )
        elif not _PSQ_TRAILER.fullmatch(line):
            raise _bad(f'line {number} ({quote(line)}) is no .psq move; write one such as "8,8,0".')
        elif line:
            in_trailer = True


def _check_size(width: str, height: str, rules: Rules) -> None:
    if (width.strip(), height.strip()) != (str(rules.width), str(rules.height)):
        raise InputError(
            f"the record's board is {quote(f'{width} x {height}')}, but the rules' board is "
            f"{rules.width} x {rules.height}; set the rules' game or width and height.",
            "moves",
            "WRONG_SIZE",
        )


def _bad(message: str) -> InputError:
    return InputError(message, "moves", "BAD_RECORD")


_READERS = {"sgf": _read_sgf, "psq": _read_psq}
