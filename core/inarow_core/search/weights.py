"""The evaluation's weights, which benchmarks/fit_weights.py fits and writes to weights.json.

The order of each list is that of the structs in drop_evaluation.pxd and line_evaluation.pxd.
"""

import json
from importlib.resources import files

from inarow_core.referee import Rules, Topology

WEIGHTS_FILE = files("inarow_core.search") / "weights.json"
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
