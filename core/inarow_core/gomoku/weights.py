"""What each pair of patterns on one cell is worth. The patterns are listed in patterns.pxd.

The numbers are written by `python -m tuning.fit_gomoku`.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Triangle = Sequence[Sequence[int]]
"""Indexed by the stronger pattern, then the weaker."""


class PatternWeights(NamedTuple):
    moving: Triangle
    waiting: Triangle
    attack: Triangle
    defence: Triangle


WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS = PatternWeights(**json.loads(WEIGHTS_FILE.read_text()))
