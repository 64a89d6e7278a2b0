"""What a load test will do: its steps, and the lists on the command line that they come from."""

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeAlias, TypeVar

from inarow_core import SKILLS, Goal, Level, Rules
from inarow_core.referee import MAX_SIDE
from inarow_service.cli.rules_options import member_of, word_of

# No game is longer than the largest board has cells.
MAX_DEPTH = MAX_SIDE**2
MAX_CONCURRENCY = 10_000
MAX_RATE = 1_000_000
DAY = 86_400
MAX_STEPS = 10_000
DEFAULT_DEPTHS = "4,8,12"
# With more moves than this to choose from, a full-width search of 8 plies takes seconds.
_MAX_WIDTH_FOR_DEPTHS = 25

_Choice = TypeVar("_Choice", bound=IntEnum)


class LoadError(Exception):
    """The test cannot be run. The message says why."""


@dataclass(frozen=True)
class Rate:
    """An open loop: calls arrive on a schedule, whatever the server does."""

    per_second: float

    def __str__(self) -> str:
        return f"{self.per_second:g}/s"


@dataclass(frozen=True)
class Concurrency:
    """A closed loop: each caller sends its next call when it has the last answer."""

    callers: int

    def __str__(self) -> str:
        return "1 caller" if self.callers == 1 else f"{self.callers} callers"


@dataclass(frozen=True)
class Depth:
    plies: int

    def __str__(self) -> str:
        return f"depth {self.plies}"


@dataclass(frozen=True)
class Skill:
    number: int

    def __str__(self) -> str:
        return f"skill {self.number}"


Strength: TypeAlias = Depth | Level | Skill


@dataclass(frozen=True)
class Step:
    rules: Rules
    load: Rate | Concurrency
    strength: Strength

    @property
    def labels(self) -> tuple[str, str, str]:
        strength = self.strength
        name = word_of(strength) if isinstance(strength, Level) else str(strength)
        return _describe(self.rules), str(self.load), name

    def __str__(self) -> str:
        return ", ".join(self.labels)


@dataclass(frozen=True)
class Plan:
    """Times are in seconds."""

    steps: Sequence[Step]
    duration: float
    warmup: float
    time_limit: float
    positions: int
    seed: int
    max_p99: float | None

    def __post_init__(self) -> None:
        _check_range("--duration", self.duration, 0.01, DAY, "seconds")
        _check_range("--warmup", self.warmup, 0, DAY, "seconds")
        _check_range("--time-limit", self.time_limit, 0.000_001, DAY, "seconds")
        if self.max_p99 is not None:
            _check_range("--max-p99-ms", self.max_p99 * 1000, 0.001, DAY * 1000, "milliseconds")


def sweep_steps(
    rules: Iterable[Rules], loads: Sequence[Rate | Concurrency], strengths: Sequence[Strength]
) -> list[Step]:
    """With no strengths, each set of rules gets those that suit it."""
    steps: dict[Step, None] = {}
    for each in rules:
        for load, strength in itertools.product(loads, strengths or _usual_strengths(each)):
            steps[Step(each, load, strength)] = None
            if len(steps) > MAX_STEPS:
                raise LoadError(f"the lists make more than {MAX_STEPS:,} steps; shorten them")
    return list(steps)


def _usual_strengths(rules: Rules) -> Sequence[Strength]:
    if (rules.width if rules.gravity else rules.cell_count) > _MAX_WIDTH_FOR_DEPTHS:
        return Level.EASY, Level.NORMAL, Level.HARD
    return parse_depths([DEFAULT_DEPTHS])


def _describe(rules: Rules) -> str:
    """Enough to tell the rules of one sweep apart."""
    words = [f"{word_of(rules.game)} {rules.width}x{rules.height}"]
    if rules.line_length != Rules(rules.game).line_length:
        words.append(f"{rules.line_length} in a row")
    if rules.goal is not Goal.NORMAL:
        words.append(word_of(rules.goal))
    return ", ".join([*words, word_of(rules.topology)])


def parse_depths(texts: Sequence[str]) -> list[Depth]:
    return list(map(Depth, parse_numbers("--depth", texts, 1, MAX_DEPTH)))


def parse_skills(texts: Sequence[str]) -> list[Skill]:
    return list(map(Skill, parse_numbers("--skill", texts, SKILLS[0], SKILLS[-1])))


def parse_numbers(flag: str, texts: Sequence[str], least: int, most: int) -> list[int]:
    numbers: list[int] = []
    for item in _items(flag, texts):
        span = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", item)
        first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
        if not least <= first <= last <= most:
            raise _refusal(flag, item, f"numbers from {least} to {most}, such as 4,6 or 5-8")
        numbers += range(first, last + 1)
    return list(dict.fromkeys(numbers))


def parse_rates(texts: Sequence[str]) -> list[Rate]:
    rates = []
    for item in _items("--rate", texts):
        per_second = _number(item.removesuffix("/s"))
        if not 0 < per_second <= MAX_RATE:
            raise _refusal("--rate", item, f"calls per second, above 0 and up to {MAX_RATE}")
        rates.append(Rate(per_second))
    return list(dict.fromkeys(rates))


def parse_concurrencies(texts: Sequence[str]) -> list[Concurrency]:
    loads = []
    for item in _items("--concurrency", texts):
        callers = _number(item)
        if not (1 <= callers <= MAX_CONCURRENCY and callers.is_integer()):
            raise _refusal("--concurrency", item, f"whole numbers from 1 to {MAX_CONCURRENCY}")
        loads.append(Concurrency(int(callers)))
    return list(dict.fromkeys(loads))


def parse_choices(flag: str, texts: Sequence[str], kind: type[_Choice]) -> list[_Choice]:
    chosen: list[_Choice] = []
    for item in _items(flag, texts):
        chosen += kind if item == "all" else [member_of(kind, item, flag)]
    return list(dict.fromkeys(chosen))


def _check_range(flag: str, value: float, low: float, high: int, unit: str) -> None:
    if not low <= value <= high:
        raise _refusal(flag, f"{value:g}", f"from {low:g} to {high} {unit}")


def _items(flag: str, texts: Sequence[str]) -> list[str]:
    """A list may be split by commas, or given by repeating its flag."""
    items = [item.strip().lower() for text in texts for item in text.split(",")]
    if "" in items:
        raise LoadError(f"{flag} has an empty item; write its list with single commas")
    return items


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _refusal(flag: str, item: str, wanted: str) -> LoadError:
    return LoadError(f"{flag} takes {wanted}, not {item[:40]!r}")
