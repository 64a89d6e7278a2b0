"""A few threads behind a bounded queue.

A ThreadPoolExecutor will not do: its queue has no bound, keeps cancelled work until a thread
reaches it, and lets nothing go to the front.
"""

import asyncio
import os
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")


class Job(Generic[Result]):
    """Work for a pool. `done` belongs to the event loop that made the job."""

    __slots__ = ("done", "work")

    def __init__(self, work: Callable[[], Result]) -> None:
        self.work = work
        self.done: asyncio.Future[Result] = asyncio.get_running_loop().create_future()


class Pool:
    """Only the event loop submits and withdraws. A thread is busy until its work has returned."""

    def __init__(self, name: str, threads: int, backlog: int, *, niceness: int = 0) -> None:
        self.busy = 0
        self._niceness = niceness
        self._room = threads + backlog
        self._urgent: deque[Job[Any]] = deque()
        self._jobs: deque[Job[Any]] = deque()
        self._changed = threading.Condition(threading.Lock())
        self._closed = False
        self._threads = [
            threading.Thread(target=self._serve, name=f"{name}-{number}", daemon=True)
            for number in range(threads)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def waiting(self) -> int:
        """Jobs that no thread is free for."""
        return max(0, self._load() - len(self._threads))

    @property
    def has_free_thread(self) -> bool:
        return self._load() < len(self._threads)

    @property
    def has_room(self) -> bool:
        return self._load() < self._room

    def submit(self, job: Job[Any], *, urgent: bool = False) -> None:
        """The caller checks `has_room`, unless the job was already admitted elsewhere."""
        with self._changed:
            (self._urgent if urgent else self._jobs).append(job)
            self._changed.notify()

    def withdraw(self, job: Job[Any]) -> bool:
        """Takes a job out of the queue. False if it is not there, as when a thread has it."""
        with self._changed:
            for queue in (self._urgent, self._jobs):
                if job in queue:
                    queue.remove(job)
                    return True
            return False

    def close(self) -> None:
        """Finishes the queued work, and waits for the threads to end."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _load(self) -> int:
        with self._changed:
            return self.busy + len(self._urgent) + len(self._jobs)

    def _serve(self) -> None:
        # Only on Linux is niceness a thread's own. A sandbox may forbid changing it.
        if self._niceness and sys.platform == "linux":
            with suppress(OSError):
                os.nice(self._niceness)
        while self._serve_one():
            pass

    def _serve_one(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._urgent or self._jobs or self._closed)
            if not (queue := self._urgent or self._jobs):
                return False
            job = queue.popleft()
            self.busy += 1
        result, failure = None, None
        try:
            result = job.work()
        except Exception as error:
            failure = error
        # The thread counts as free before its caller hears, so the caller's next job finds room.
        with self._changed:
            self.busy -= 1
        job.done.get_loop().call_soon_threadsafe(_settle, job.done, result, failure)
        return True


def _settle(done: asyncio.Future[Any], result: object, failure: Exception | None) -> None:
    if done.cancelled():
        return
    if failure is None:
        done.set_result(result)
    else:
        done.set_exception(failure)
