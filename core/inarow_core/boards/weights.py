"""The evaluation's weights, as tuning/fit_weights.py and fit_network.py write them.

The order of each list is that of the structs in the two evaluation.pxd files.
"""

import json
import sys
from array import array
from functools import cache
from mmap import mmap
from pathlib import Path

from inarow_core.referee import Rules, Topology

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
NETWORK_FILE = Path(__file__).with_name("network.bin")
_WEIGHTS: dict[str, list[int]] = json.loads(WEIGHTS_FILE.read_text())


def drop_family(rules: Rules) -> str:
    return "flat" if rules.topology is Topology.PLANE else "glued"


def line_family(rules: Rules) -> str:
    return f"{rules.goal.name.lower()} {'with' if rules.gravity else 'without'} gravity"


def drop_weights(rules: Rules) -> list[int]:
    """Those of the estimate, then those that order the solver's moves."""
    family = drop_family(rules)
    return _WEIGHTS[f"{family} estimate"] + _WEIGHTS[f"{family} order"]


def line_weights(rules: Rules) -> list[int]:
    return _WEIGHTS[line_family(rules)]


def network_weights(rules: Rules) -> mmap | None:
    standard = (rules.topology, rules.width, rules.height, rules.line_length)
    return _network() if standard == (Topology.PLANE, 7, 6, 4) else None


@cache
def _network() -> mmap:
    """In pages of its own, so that each row starts on a cache line."""
    values = array("h", NETWORK_FILE.read_bytes())
    if sys.byteorder == "big":
        values.byteswap()
    pages = mmap(-1, 2 * len(values))
    pages.write(values)
    return pages
