"""The terms of a game, as a manager sets them with INFO: its rule, its clocks and its memory."""

from contextlib import suppress

_FREESTYLE, _EXACTLY_FIVE = 0, 1
# Left unused of each turn, for a slow pipe or a busy machine.
_RESERVE_MS, _RESERVE_SHARE = 20, 0.02
# A move may take this share of what is left of the match's time.
_MATCH_SHARE = 1 / 15
# The process without its tables, and the tables at their most useful size.
_PROCESS_MB, _MOST_HASH_MB = 56, 64
_DEFAULTS = {
    "rule": _FREESTYLE,
    "timeout_turn": 5000,
    "timeout_match": 0,
    "time_left": 2**31,
    "max_memory": 0,
}


class ProtocolError(Exception):
    """What the manager asked cannot be done. It is answered with ERROR, and changes nothing."""


class Terms:
    """INFO has no answer, so a bad value is refused only when a move needs it."""

    def __init__(self) -> None:
        self._values = {key: str(value) for key, value in _DEFAULTS.items()}

    def set(self, key: str, value: str) -> None:
        if key in self._values:
            self._values[key] = value
        if key == "timeout_match":
            self._values["time_left"] = value

    @property
    def exact_length(self) -> bool:
        rule = self._number("rule")
        if rule not in (_FREESTYLE, _EXACTLY_FIVE):
            raise ProtocolError(f"rule {rule} is not played; use 0 (freestyle) or 1 (exactly five)")
        return rule == _EXACTLY_FIVE

    @property
    def seconds_for_a_move(self) -> float:
        allowed: float = self._number("timeout_turn")
        if self._number("timeout_match") > 0:
            allowed = min(allowed, self._number("time_left") * _MATCH_SHARE)
        return max(allowed * (1 - _RESERVE_SHARE) - _RESERVE_MS, 0) / 1000

    @property
    def hash_mb(self) -> int:
        limit = self._number("max_memory")
        if limit <= 0:
            return _MOST_HASH_MB
        spare = (limit >> 20) - _PROCESS_MB
        if spare < 1:
            raise ProtocolError(f"max_memory is too small; allow {(_PROCESS_MB + 1) << 20} bytes")
        return min(spare, _MOST_HASH_MB)

    def spend(self, seconds: float) -> None:
        """Keeps the match's clock for a manager that does not send time_left."""
        self._values["time_left"] = str(self._number("time_left") - round(1000 * seconds))

    def _number(self, key: str) -> int:
        with suppress(ValueError):
            if abs(number := int(self._values[key])) < 2**63:
                return number
        raise ProtocolError(f"INFO {key} takes a whole number")
