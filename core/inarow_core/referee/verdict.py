"""The judgement of one game in a batch."""

from typing import NamedTuple

from inarow_core.referee.enums import Outcome
from inarow_core.referee.errors import InputError


class Verdict(NamedTuple):
    """A game's outcome and length; or None, 0 and why the game was refused."""

    outcome: Outcome | None
    ply: int
    error: InputError | None = None
