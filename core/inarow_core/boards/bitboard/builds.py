"""Chooses, at import, the fastest build of the bitboard kernel that this CPU can run."""

import os
from array import array
from collections.abc import Callable
from functools import cache
from importlib import import_module
from mmap import mmap

from inarow_core.boards.bitboard.cpu import supported_builds
from inarow_core.referee import Rules
from inarow_core.search.searcher import Layout


def _choose() -> str:
    supported = supported_builds()
    wanted = os.environ.get("INAROW_CPU_BUILD") or supported[-1]
    if wanted not in supported:
        raise ImportError(
            f"INAROW_CPU_BUILD is {wanted[:40]!r}, but this CPU runs only: {', '.join(supported)}"
        )
    return wanted


CPU_BUILD = _choose()
"""The kernel in use: "portable", "avx2" or "avx512". INAROW_CPU_BUILD forces one."""


DropLayout = Callable[[Rules, "array[int]", mmap | None], Layout]
"""Takes the rules, the evaluation's weights and the network's."""


@cache
def drop_kernel(board_class: int, line_length: int, build: str = CPU_BUILD) -> DropLayout:
    """The layout class for 7x6 (76), or for any board of up to 64 or 128 bits."""
    name = f"{build}_{board_class}" if line_length == 4 else f"{build}_{board_class}_any_line"
    module = import_module(f"inarow_core.boards.bitboard.kernels.{name}.drop")
    layout: DropLayout = module.DropLayout
    return layout
