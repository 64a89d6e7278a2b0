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


def network_file(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.bin")


def network_weights(rules: Rules, to_depth: bool) -> mmap | None:
    """None for a board unlike those that the networks were trained on, or on a big-endian CPU."""
    trained = rules.line_length == 4 and 6 <= rules.width <= 10 and 5 <= rules.height <= 7
    if not trained or sys.byteorder != "little":
        return None
    # The two networks for 7x6 alone judge it better, but cannot order a proof's moves.
    specialised = to_depth and (rules.width, rules.height) == (7, 6)
    return _network(drop_family(rules) if specialised else "network")


@cache
def _network(name: str) -> mmap:
    """In pages of its own, so that each row starts on a cache line."""
    content = network_file(name).read_bytes()
    pages = mmap(-1, len(content))
    pages.write(content)
    return pages
