"""Decides where each search runs.

There are three places, tried in this order:

    the event loop     kinds of search that cost less than a hop to a thread does
    the spare thread   short kinds, while every worker is busy
    the workers        everything else, behind the bounded queue that callers share

The first two are trials with a small time limit. A trial that finishes is the answer, since a
search that does not time out gives the same answer anywhere. One that does not is thrown away.
The forecast keeps long kinds out of the trials, so that refusing one costs next to nothing. It
decides only where a search runs, never what it answers.

A batch runs in slices, and after any of them gives its worker up to whoever else wants one.
"""

import asyncio
import math
import random
from collections.abc import Callable
from functools import partial
from time import monotonic, thread_time
from typing import Generic, Protocol, TypeVar

from inarow_core import Batch, SearchStats, Stop
from inarow_service.admission.fair_queue import ShedError
from inarow_service.admission.pool import Job, Pool
from inarow_service.api.call import Caller, Phase
from inarow_service.api.errors import (
    NoRoomError,
    caller_limit,
    drop_tracebacks,
    queue_full,
    shutting_down,
)
from inarow_service.engine.forecast import Forecast
from inarow_service.engine.metrics import SearchMetrics

# Further workers, for callers who would otherwise wait for the end of another's long searches.
GUESTS = 2
# They, the event loop and the spare thread each need a search slot beside the workers'.
SPARE_SLOTS = GUESTS + 2

# In seconds: the typical cost up to which a kind is tried in a place, and the trial's time limit.
_INLINE_TYPICAL, _INLINE_TRIAL = 0.00015, 0.0005
_SHORT_TYPICAL, _SHORT_TRIAL = 0.003, 0.01
_SPARE_BACKLOG = 8
# A trial that ran out while it had hardly any CPU proves nothing, and is made again. So does one
# with hardly any nodes, whose time went on loading a network or claiming a table.
_SHORT_TRIES, _FEW_NODES = 3, 300
# With no time left, the core still looks two plies ahead.
_NO_TIME = 1e-6
_RETRY_BOUNDS = 0.01, 2.0
# A batch whose slices are long looks this often for workers that have become free.
_LOOK_FOR_WORKERS = 0.05


class HasStats(Protocol):
    @property
    def stats(self) -> SearchStats: ...


Answer = TypeVar("Answer", bound=HasStats)


class Search(Generic[Answer]):
    """One caller's search.

    `run(time_limit, stop, trial)` may be called more than once, on any thread, but never twice at
    a time. Searches with the same `kind` are expected to take about as long as each other.
    """

    __slots__ = (
        *("caller", "cost", "elapsed", "ends", "held_up", "kind"),
        *("out_of_time", "phases", "queued", "run", "stop"),
    )

    def __init__(
        self,
        run: Callable[[float, Stop, bool], Answer],
        kind: int,
        time_limit: float,
        caller: Caller,
        phases: list[Phase] | None = None,
    ) -> None:
        self.caller = caller
        self.phases = phases
        self.run = run
        self.kind = kind
        self.stop = Stop()
        self.ends = monotonic() + time_limit
        self.out_of_time = False
        # Whether it found every thread taken. `queued` also counts the hop to a free one.
        self.held_up = False
        self.elapsed = self.queued = 0.0
        # CPU seconds of the last attempt, which unlike its duration do not depend on the load.
        self.cost = 0.0

    def attempt(self, cap: float | None, trial: bool, since: float | None = None) -> Answer:
        """Searches for `cap` seconds at most. `since` is when it began to wait for this thread."""
        # Reading the CPU clock is a system call, too dear for a trial on the event loop.
        clock = monotonic if since is None else thread_time
        started, cpu_started = monotonic(), clock()
        if since is not None:
            self.queued += started - since
        left = max(self.ends - started, _NO_TIME)
        answer = self.run(left if cap is None else min(cap, left), self.stop, trial)
        ended = monotonic()
        self.elapsed += ended - started
        self.cost = clock() - cpu_started
        if self.phases is not None:
            if since is not None:
                self.phases.append(Phase("queue", since, started))
            self.phases.append(Phase("search", started, ended))
        return answer

    @property
    def must_answer(self) -> bool:
        return self.out_of_time or self.stop.is_set() or monotonic() >= self.ends


class Scheduler:
    def __init__(
        self, workers: int, max_queue: int, metrics: SearchMetrics, per_caller: int | None = None
    ) -> None:
        self._workers = Pool("worker", workers, guests=GUESTS, background=True)
        self._spare = Pool("spare", 1)
        self.worker_count = workers
        self.max_queue = max_queue
        self.per_caller = per_caller
        self._forecast = Forecast()
        self._rejections = metrics.rejections
        self._stops: set[Stop] = set()
        self._hurrying = False
        self._worker_seconds = 0.1
        metrics.watch_workers(
            workers, max_queue, lambda: self._workers.busy, lambda: self._workers.waiting
        )

    async def run(self, search: Search[Answer], *, may_inline: bool = False) -> Answer:
        """Raises NoRoomError if the search needs a worker and gets no place in the queue."""
        typical = self._forecast.typical(search.kind)
        if may_inline and typical <= _INLINE_TYPICAL:
            answer = search.attempt(_INLINE_TRIAL, True)
            if not answer.stats.timed_out or search.must_answer:
                return self._learn(search, answer)

        if not self._room_for(search.caller) and (tried := await self.try_on_spare(search)):
            return tried

        self._require_share(search.caller)
        try:
            answer = await self._attempt_in(self._workers, search, None)
        except ShedError:
            raise self._refusal() from None
        self._worker_seconds += (search.elapsed - self._worker_seconds) / 8
        return self._learn(search, answer)

    async def try_on_spare(self, search: Search[Answer]) -> Answer | None:
        """The answer, if the search is of a short kind and the spare thread finishes it."""
        if self._forecast.typical(search.kind) > _SHORT_TYPICAL:
            return None
        for _ in range(_SHORT_TRIES):
            try:
                answer = await self._attempt_in(self._spare, search, _SHORT_TRIAL)
            except ShedError as error:
                drop_tracebacks(error)
                break
            if not self._learn(search, answer).stats.timed_out or search.must_answer:
                return answer
            if search.cost > _SHORT_TYPICAL and answer.stats.nodes > _FEW_NODES:
                break
        return None

    async def run_in_slices(
        self,
        batch: Batch,
        run_slice: Callable[[int], None],
        stop: Stop,
        time_limit: float,
        caller: Caller,
    ) -> None:
        """Keeps one slice waiting or running, and another on each worker that nobody else wants.

        `run_slice` is told how many run at once. Only the first slice can be refused.
        """
        self._require_share(caller)
        ends = monotonic() + time_limit
        slices: dict[asyncio.Future[None], Job[None]] = {}
        first, threads = None, 1

        def run_slices() -> None:
            run_slice(threads)
            while batch.waiting and not (self._workers.is_wanted or stop.is_set()):
                run_slice(threads)

        self._stops.add(stop)
        try:
            while (batch.waiting or slices) and not self._hurrying:
                room, is_late = self._room_for(caller), monotonic() >= ends
                if is_late:
                    for job in filter(self._workers.withdraw, list(slices.values())):
                        del slices[job.done]
                pool, work = self._workers, run_slices
                if is_late and not room:
                    pool, work = self._spare, partial(run_slice, 1)
                threads = len(slices) + room or 1
                for _ in range(min(batch.waiting, room if slices else max(room, 1))):
                    pool.submit(job := Job(caller, work), math.inf if first else self.max_queue)
                    slices[job.done], first = job, first or job
                ended, _ = await asyncio.wait(
                    slices, timeout=_LOOK_FOR_WORKERS, return_when=asyncio.FIRST_COMPLETED
                )
                for job, error in [(slices.pop(it), it.exception()) for it in ended]:
                    if isinstance(error, ShedError) and job is first:
                        raise self._refusal()
                    if error and not isinstance(error, ShedError):
                        raise error
            if self._hurrying and (batch.waiting or slices or batch.stats.timed_out):
                raise shutting_down()  # another replica can give the whole answer
        finally:
            self._stops.discard(stop)
            stop.set()
            for job in slices.values():
                job.done.cancel()
                if not self._workers.withdraw(job):
                    self._spare.withdraw(job)

    def is_searching(self) -> bool:
        return self._workers.busy > 0

    def hurry(self) -> None:
        """Makes every search, now and later, answer at once with the best it has."""
        self._hurrying = True
        for stop in self._stops:
            stop.set()

    def close(self) -> None:
        self.hurry()
        self._workers.close()
        self._spare.close()

    def _require_share(self, caller: Caller) -> None:
        if self.per_caller and self._workers.held_by(caller) >= self.per_caller:
            self._rejections.inc()
            raise caller_limit(self.per_caller, "long searches at once", self._retry_after())

    def _room_for(self, caller: Caller) -> int:
        """Free workers that the caller may have."""
        free = self.worker_count - self._workers.busy
        if self.per_caller is None:
            return free
        return max(0, min(free, self.per_caller - self._workers.held_by(caller)))

    def _refusal(self) -> NoRoomError:
        self._rejections.inc()
        return queue_full("search", self._retry_after())

    async def _attempt_in(self, pool: Pool, search: Search[Answer], cap: float | None) -> Answer:
        since = monotonic()
        job = Job(search.caller, partial(search.attempt, cap, cap is not None, since))

        def answer_from_spare() -> None:
            """A search whose time is running out in the queue ends on the spare thread."""
            if pool.withdraw(job):
                job.work = partial(search.attempt, _SHORT_TRIAL, False, since)
                search.out_of_time = True
                self._spare.submit(job, _SPARE_BACKLOG + self.max_queue, urgent=True)

        timer = None
        if not pool.has_free_thread:
            search.held_up = True
            longest_wait = search.ends - since - _SHORT_TRIAL
            timer = asyncio.get_running_loop().call_later(max(longest_wait, 0), answer_from_spare)
        if self._hurrying:
            search.stop.set()
        self._stops.add(search.stop)
        pool.submit(job, self.max_queue if pool is self._workers else _SPARE_BACKLOG)
        try:
            return await job.done
        except asyncio.CancelledError:
            search.stop.set()
            if not pool.withdraw(job):
                self._spare.withdraw(job)
            raise
        finally:
            self._stops.discard(search.stop)
            if timer is not None:
                timer.cancel()

    def _learn(self, search: Search[Answer], answer: Answer) -> Answer:
        # A search that was cut short shows only that its kind takes longer than that.
        if not answer.stats.timed_out or search.cost > self._forecast.typical(search.kind):
            self._forecast.record(search.kind, search.cost)
        return answer

    def _retry_after(self) -> float:
        """About when half of the queue will have gone, spread so that callers do not return as
        one: gRPC adds no jitter of its own to a server's advice."""
        turns = max(self._workers.waiting / 2, 1) / self.worker_count
        least, most = _RETRY_BOUNDS
        return min(max(self._worker_seconds * turns, least), most) * random.uniform(0.75, 1.25)
