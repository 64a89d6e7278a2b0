"""What each goal makes of a line. Everything else about it is derived from this table."""

from typing import NamedTuple

from inarow_core.referee.enums import Goal


class Effect(NamedTuple):
    line_wins: bool
    """Otherwise the side that makes a line loses."""
    one_colour: bool
    """Both sides place x."""


EFFECTS = {
    Goal.NORMAL: Effect(line_wins=True, one_colour=False),
    Goal.MISERE: Effect(line_wins=False, one_colour=False),
    Goal.NOTAKTO: Effect(line_wins=False, one_colour=True),
}
