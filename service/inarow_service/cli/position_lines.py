"""Files with one position a line, perhaps followed by its score, as Connect Four solvers share."""

import codecs
import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from inarow_core import InputError, Position, Rules
from inarow_core.referee import MAX_TEXT_BYTES

UNPLAYABLE = -1000
"""The score of a full column, as in Pascal Pons's solver."""
EMPTY_BOARD = "[]"

_SCORE = re.compile(r"[-+−]?[0-9]{1,4}")
_NUMBER = re.compile(r"[0-9]+")


class Entry(NamedTuple):
    position: Position
    label: str
    """The position as one word: as it was written, if that had no spaces."""
    had_score: bool
    ambiguous: bool
    """The line is read as one move and its score, but could be two moves: "1 2"."""


def numbered_lines(stream: BinaryIO) -> Iterator[tuple[int, str]]:
    """The lines that hold a position, each as soon as it arrives.

    Blank lines are skipped, lest a stray one start hours of work on the empty board. But an input
    with nothing else, as from a bare `echo`, does ask for that board.
    """
    number, all_blank = 0, True
    for number, line in enumerate(_lines(stream), 1):
        if len(line) <= MAX_TEXT_BYTES:
            line = line.replace("\ufeff", "").strip()
        all_blank = all_blank and not line
        if line and not line.startswith("#"):
            yield number, line
    if number and all_blank:
        yield 1, EMPTY_BOARD


def _lines(stream: BinaryIO) -> Iterator[str]:
    """UTF-8, or UTF-16 as PowerShell writes it. An overlong line is cut just past the limit."""
    chunk = stream.readline(MAX_TEXT_BYTES)
    is_utf16 = chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    characters = codecs.getincrementaldecoder("utf-16" if is_utf16 else "utf-8")("replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    unfinished = ""
    while True:
        *lines, unfinished = (unfinished + decoder.decode(chunk, final=not chunk)).split("\n")
        yield from lines
        unfinished = unfinished[: MAX_TEXT_BYTES + 1]
        if not chunk:
            break
        chunk = stream.readline(MAX_TEXT_BYTES)
    if unfinished:
        yield unfinished


def read_entry(line: str, rules: Rules) -> Entry:
    """Reads moves or a board, without the score or scores after it. Raises InputError."""
    is_board = "/" in _plain(line)
    read = Position.from_board if is_board else Position.from_moves
    words = line.split()
    plain = [_plain(word) for word in words]
    scores = 0 if len(line) > MAX_TEXT_BYTES else _count_scores(plain, rules)
    if is_board and scores:
        # Its cells may be digits with spaces between, but only one reading has the right size.
        with suppress(InputError):
            return Entry(position := read(line, rules), position.board, False, False)
    position = read(line.rsplit(maxsplit=scores)[0] if scores else line, rules)
    label = words[0] if len(words) == scores + 1 else _write(position)
    ambiguous = len(words) == 2 and all(_is_column(word, rules) for word in plain)
    return Entry(position, label, scores > 0, ambiguous and scores > 0)


def _write(position: Position) -> str:
    if position.moves is None:
        return position.board
    packed = position.rules.gravity and position.rules.width <= 9
    return (position.moves.replace(",", "") if packed else position.moves) or EMPTY_BOARD


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _is_column(word: str, rules: Rules) -> bool:
    return _is_one_number(word, rules) and 1 <= int(word) <= rules.width


def _is_one_number(word: str, rules: Rules) -> bool:
    """Whether the word is one column's number, and not a packed game such as "4453"."""
    return bool(_NUMBER.fullmatch(word)) and len(word) <= (1 if rules.width <= 9 else 2)


def _is_score(word: str, rules: Rules) -> bool:
    if not _SCORE.fullmatch(word):
        return False
    score = int(word.replace("−", "-"))
    return score == UNPLAYABLE or abs(score) <= (rules.cell_count + 1) // 2


def _count_scores(words: list[str], rules: Rules) -> int:
    """How many words at the end are scores: none, one, or one for each move."""
    for count in (rules.width if rules.gravity else rules.cell_count, 1):
        position, scores = words[:-count], words[-count:]
        if not position or not all(_is_score(word, rules) for word in scores):
            continue
        if position[-1].endswith((",", ".", ")")) and "/" not in "".join(position):
            continue  # after "4," or "2." comes a move
        if len(position) == 1 and _is_one_number(position[0], rules):
            # One move and its scores, or moves with spaces between?
            if count == 1 or any(word[0] in "-−" for word in scores):
                return count
        elif not _is_one_number(position[-1], rules) or not _is_spaced(position):
            return count
    return 0


def _is_spaced(position: list[str]) -> bool:
    """Whether spaces alone separate the numbers, so that one more number is one more move."""
    return len(position) > 1 and not position[-2].endswith(",") and "/" not in "".join(position)
