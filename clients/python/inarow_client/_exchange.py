"""What a call sends and what it makes of the answers, with no I/O, so both clients share it."""

import math
import random
import time
from typing import Generic, TypeVar, cast

import grpc
from google.protobuf.message import Message

from inarow.v1.match_pb2 import Match, WatchMatchRequest, WatchMatchResponse
from inarow_client._errors import InarowError

Result = TypeVar("Result")

_PASSING = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.RESOURCE_EXHAUSTED)
# How a stream ends when a proxy resets it. With a reason, these are the server's last word.
_RESET = (grpc.StatusCode.CANCELLED, grpc.StatusCode.INTERNAL, grpc.StatusCode.UNKNOWN)
# Thirty years. A deadline much further off overflows in gRPC, and counts as passed.
_ENDLESS_SECONDS = 1e9


class Exchange(Generic[Result]):
    """A request whose responses, or one field of each, go to the caller."""

    def __init__(self, request: Message, timeout: float | None, field: str | None = None) -> None:
        if timeout is not None and math.isnan(timeout):
            raise ValueError("timeout is NaN: give a number of seconds")
        self.request = request
        self.method = request.DESCRIPTOR.name.removesuffix("Request")
        self._timeout = None if timeout is None or timeout > _ENDLESS_SECONDS else timeout
        self._started = time.monotonic()
        self._field = field

    def time_left(self) -> float | None:
        if self._timeout is None:
            return None
        return max(0.0, self._timeout - (time.monotonic() - self._started))

    def results(self, response: Message) -> list[Result]:
        return [cast(Result, getattr(response, self._field) if self._field else response)]

    def pause_after(self, error: InarowError) -> float | None:
        """The seconds to wait before opening a broken stream again, or None to give up."""
        return None


class Watch(Exchange[Match]):
    """A WatchMatch stream that resumes after the last version that it passed on."""

    request: WatchMatchRequest
    # A watch that never opened is more likely a wrong address than a restart, so it fails.
    _opened = False
    _failures = 0

    def results(self, response: Message) -> list[Match]:
        assert isinstance(response, WatchMatchResponse)
        self._opened, self._failures = True, 0
        if not response.HasField("match"):
            return []
        self.request.after_version = response.match.version
        return [response.match]

    def pause_after(self, error: InarowError) -> float | None:
        passing = error.code in _PASSING or (error.code in _RESET and not error.reason)
        if not (passing and self._opened):
            return None
        pause = error.retry_after or min(0.1 * 3**self._failures, 2) * random.uniform(0.8, 1.2)
        self._failures = min(self._failures + 1, 3)
        left = self.time_left()
        return pause if left is None else min(pause, left)
