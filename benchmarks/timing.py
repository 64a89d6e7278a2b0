"""CPU times, and how the tables show them."""

from collections.abc import Callable
from statistics import mean, median
from time import thread_time
from typing import TypeVar

T = TypeVar("T")


def cpu_seconds(call: Callable[[T], object], argument: T) -> float:
    started = thread_time()
    call(argument)
    return thread_time() - started


def milliseconds(seconds: list[float]) -> str:
    """The mean and the median, as two cells of a table."""
    return " | ".join(f"{float(f'{1e3 * it(seconds):.3g}'):,g}" for it in (mean, median))


def speeds(theirs: list[float], ours: list[float]) -> str:
    return " | ".join(f"{it(theirs) / it(ours):.1f}x" for it in (mean, median))
