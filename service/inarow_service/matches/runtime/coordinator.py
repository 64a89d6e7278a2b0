"""Makes changes to matches: decides with the rules, commits, and then tells whoever follows."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import TypeAlias

from inarow_service.api.errors import ServiceError
from inarow_service.matches.auth.credentials import Receipt
from inarow_service.matches.domain.machine import MatchMachine
from inarow_service.matches.domain.record import MatchRecord, Status
from inarow_service.matches.runtime.metrics import MatchMetrics
from inarow_service.matches.store.database import Database, T, Transaction
from inarow_service.matches.store.match_table import ConflictError, MatchTable
from inarow_service.matches.views import Snapshot

CACHED_MATCHES = 10_000

# Given the match and the time, returns its next version, or the match itself to change nothing.
Step: TypeAlias = Callable[[MatchRecord, int], MatchRecord]


class Keeper:
    def __init__(
        self, database: Database, table: MatchTable, machine: MatchMachine, metrics: MatchMetrics
    ) -> None:
        self.database = database
        self.table = table
        self.machine = machine
        self.metrics = metrics
        # Told of each version that this process has committed.
        self.followers: list[Callable[[Snapshot], None]] = []
        # A guess at the latest version of open matches, which saves most changes a read.
        self._recent: OrderedDict[str, MatchRecord] = OrderedDict()

    async def read(self, match_id: str) -> Snapshot:
        return Snapshot(await self.database.run(self.table.latest(match_id)))

    async def create(self, match: MatchRecord, receipt: Receipt) -> Snapshot:
        def created(stored: MatchRecord) -> Snapshot:
            if stored.status is Status.PLAYING:
                self.metrics.count_start("ai")
            return self.announce(stored)

        while True:
            try:
                return await self.commit(self.table.insert(match, [receipt]), created)
            except ConflictError:
                if answer := await self.database.run(self.table.first_answer(receipt)):
                    return Snapshot(answer)

    async def change(self, match_id: str, step: Step, receipt: Receipt | None = None) -> Snapshot:
        """Applies a step to the latest version, once, however often the request is retried.

        A change decided on a stale guess fails to commit. A refusal has no such check, so it
        stands only when it was decided on a version just read.
        """
        if (guess := self._recent.get(match_id)) is not None:
            now = self.database.now()
            if guess.deadline is None or now < guess.deadline:
                try:
                    after = step(guess, now)
                except ServiceError:
                    after = guess
                if after is not guess and (saved := await self._save(guess, after, receipt)):
                    return saved
        while True:
            match, answer = await self.database.run(self._latest_and_answer(match_id, receipt))
            if answer is not None:
                return Snapshot(answer)
            now = self.database.now()
            timed = self.machine.pass_time(match, now, self.database.up_since or now + 1)
            if timed is not match:
                await self._save(match, timed, None)
            elif (after := step(match, now)) is match:
                return Snapshot(match)
            elif saved := await self._save(match, after, receipt):
                return saved

    def commit(
        self, transaction: Transaction[T], then: Callable[[T], Snapshot]
    ) -> asyncio.Future[Snapshot]:
        """Calls `then` once the transaction is durable, even if the caller has left by then."""
        answer: asyncio.Future[Snapshot] = asyncio.get_running_loop().create_future()
        began = time.perf_counter()

        def finish(committed: asyncio.Future[T]) -> None:
            try:
                value = committed.result()
                self.metrics.commit_duration.observe(time.perf_counter() - began)
                snapshot = then(value)
            except Exception as error:
                if not answer.cancelled():
                    answer.set_exception(error)
            else:
                if not answer.cancelled():
                    answer.set_result(snapshot)

        self.database.run(transaction).add_done_callback(finish)
        return answer

    def announce(self, match: MatchRecord) -> Snapshot:
        """Passes on a version that has been committed."""
        self._recent.pop(match.id, None)
        if match.is_open:
            self._recent[match.id] = match
            if len(self._recent) > CACHED_MATCHES:
                self._recent.popitem(last=False)
        snapshot = Snapshot(match)
        for follower in self.followers:
            follower(snapshot)
        return snapshot

    def forget_older(self, match_id: str, version: int) -> None:
        if (guess := self._recent.get(match_id)) is not None and guess.version < version:
            del self._recent[match_id]

    async def _save(
        self, before: MatchRecord, after: MatchRecord, receipt: Receipt | None
    ) -> Snapshot | None:
        """None if another change came first."""

        def saved(stored: list[MatchRecord]) -> Snapshot:
            self.metrics.count_change(before, stored[0])
            for successor in stored[1:]:
                self.announce(successor)
            return self.announce(stored[0])

        rematch = self.machine.successor(after) if after.next_match_id else None
        try:
            return await self.commit(self.table.update(before, after, receipt, rematch), saved)
        except ConflictError:
            return None

    def _latest_and_answer(
        self, match_id: str, receipt: Receipt | None
    ) -> Transaction[tuple[MatchRecord, MatchRecord | None]]:
        # In this order, a try that commits between the two reads is still found.
        match = yield from self.table.latest(match_id)
        if receipt is None:
            return match, None
        return match, (yield from self.table.first_answer(receipt, match_id))


def leave_unchanged(match: MatchRecord, _now: int) -> MatchRecord:
    """The step of a caller who wants only a due deadline acted on."""
    return match
