"""Judges many games in one call."""

from inarow_core.referee.enums import Outcome
from inarow_core.referee.verdict import Verdict

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport int16_t

from inarow_core.referee.board cimport Board, Rulebook
from inarow_core.referee.geometry cimport MAX_CELLS
from inarow_core.referee.notation.moves cimport Fault, explain, replay
from inarow_core.referee.rules cimport Rules, rules_or_default
from inarow_core.referee.notation.text cimport Text, plain_str, text_of

# Building a verdict costs as much as judging the game, so equal ones are shared.
cdef list VERDICTS = [None] + [
    [Verdict(outcome, ply) for ply in range(MAX_CELLS + 1)] for outcome in Outcome
]


cdef struct Case:
    Text text
    bint accepted
    int outcome, ply
    Fault fault


cdef void judge(const Rulebook* rules, Case* game) noexcept nogil:
    cdef Board board
    cdef int16_t[MAX_CELLS] history
    game.accepted = replay(rules, &game.text, &board, history, &game.fault)
    if game.accepted:
        game.outcome = board.outcome
        game.ply = board.ply


def judge_games(games, rules=None):
    """One verdict for each list of moves, in order. The replay holds no GIL."""
    if isinstance(games, str):
        raise TypeError("games must be a sequence of str, not one str")
    cdef Rules resolved = rules_or_default(rules)
    # Our own list keeps the texts alive, whatever another thread does to the caller's.
    cdef list texts = [plain_str(game) for game in games]
    cdef Py_ssize_t count = len(texts)
    cdef Py_ssize_t i
    cdef Case* cases = <Case*>PyMem_Calloc(count, sizeof(Case))
    if cases == NULL:
        raise MemoryError()
    try:
        for i in range(count):
            cases[i].text = text_of(texts[i])
        with nogil:
            for i in range(count):
                judge(&resolved.book, &cases[i])
        return [
            (<list>VERDICTS[cases[i].outcome])[cases[i].ply]
            if cases[i].accepted
            else Verdict(None, 0, explain(&cases[i].fault, texts[i], resolved))
            for i in range(count)
        ]
    finally:
        PyMem_Free(cases)
