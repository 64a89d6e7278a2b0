"""The evaluation's weights, as tuning/fit_weights.py and fit_network.py write them.

The order of each list is that of the structs in the two evaluation.pxd files.
"""

import json
import sys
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
    """None for a board unlike those that the network was trained on, or on a big-endian CPU."""
    trained = rules.line_length == 4 and 6 <= rules.width <= 10 and 5 <= rules.height <= 7
    return _network() if trained and sys.byteorder == "little" else None


@cache
def _network() -> mmap:
    """In pages of its own, so that each row starts on a cache line."""
    content = NETWORK_FILE.read_bytes()
    pages = mmap(-1, len(content))
    pages.write(content)
    return pages
