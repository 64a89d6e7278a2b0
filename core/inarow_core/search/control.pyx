"""The limits of one search, and the flag that ends it early."""

from contextlib import contextmanager

cimport cython
from libc.math cimport INFINITY, isnan
from libc.stdint cimport INT64_MAX

from inarow_core.referee.errors import InputError


cdef class Stop:
    """Ends a search from another thread. The search then returns its best answer so far."""

    def set(self) -> None:
        raise_flag(&self.flag)

    def is_set(self) -> bool:
        return load_flag(&self.flag) != 0


@cython.no_gc
@cython.freelist(8)
cdef class Control:
    """One search's clock, stop flag and node count, shared by all its stages."""

    def __cinit__(self, time_limit: float | None = None, Stop stop=None):
        if time_limit is not None and isnan(time_limit):
            raise InputError("time_limit is not a number.", "time_limit", "OUT_OF_RANGE")
        self.stop = Stop() if stop is None else stop
        self.started = now()
        self.meter.stop = &self.stop.flag
        self.meter.deadline = INFINITY if time_limit is None else self.started + time_limit
        self.meter.node_limit = INT64_MAX
        self.meter.poll_every = 256

    def begin_stage(self, nodes: int | None = None) -> None:
        """Lets the next stage visit `nodes` more nodes, or any number."""
        self.meter.node_limit = INT64_MAX if nodes is None else self.meter.nodes + nodes
        # The first node polls. A stage that visits none has not been cut short.
        self.meter.halted = self.meter.timed_out
        self.meter.next_poll = 0

    @contextmanager
    def aside(self, nodes: int):
        """A stage that only adorns a finished answer, so that halting it is no time-out."""
        cdef bint timed_out = self.meter.timed_out
        self.begin_stage(nodes)
        yield
        self.meter.timed_out = timed_out

    @property
    def nodes(self) -> int:
        return self.meter.nodes

    @property
    def elapsed(self) -> float:
        return now() - self.started

    @property
    def remaining(self) -> float:
        return self.meter.deadline - now()

    @property
    def timed_out(self) -> bool:
        return self.meter.timed_out
