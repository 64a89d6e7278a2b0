"""What a service may know about a call, whichever port it came through."""

from typing import Protocol


class Call(Protocol):
    """A caller who leaves, or whose deadline passes, cancels the task that serves the call."""

    def time_remaining(self) -> float | None:
        """Seconds until the caller's deadline, if it set one."""

    def header(self, name: str) -> str | None:
        """The first value of a request header. `name` is in lower case."""
