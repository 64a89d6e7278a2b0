"""Match streams.

A watcher is only a version number. One that keeps up is handed the change that this process has
just committed. One that is further behind, or whose match changed on another replica, reads on from
the store's log. So nothing queues for a slow watcher, and none misses a change.
"""

import asyncio
from collections.abc import AsyncGenerator

from inarow_service.api.errors import shutting_down
from inarow_service.matches.domain.errors import refusal
from inarow_service.matches.runtime.alarm import Alarm
from inarow_service.matches.runtime.coordinator import Keeper
from inarow_service.matches.views import Snapshot, Viewer

_CHANGES_A_READ = 16


class _Audience:
    """The watchers of one match."""

    __slots__ = ("alarms", "doubts", "latest", "reads", "version")

    def __init__(self) -> None:
        self.alarms: set[Alarm] = set()
        self.latest: Snapshot | None = None
        self.version = 0  # the highest heard of
        self.doubts = 0  # grows whenever news may have been missed
        self.reads: dict[tuple[int, int, int], asyncio.Task[list[Snapshot]]] = {}

    def wake(self) -> None:
        for alarm in self.alarms:
            alarm.ring()


class Gallery:
    def __init__(self, keeper: Keeper, max_watchers: int, heartbeat: float) -> None:
        self._keeper = keeper
        self._max_watchers = max_watchers
        self._heartbeat = heartbeat
        self._audiences: dict[str, _Audience] = {}
        self._closing = False
        self.watchers = 0

    def show(self, snapshot: Snapshot) -> None:
        record = snapshot.record
        audience = self._audiences.get(record.id)
        if audience is not None and record.version >= audience.version:
            audience.latest, audience.version = snapshot, record.version
            audience.wake()

    def hear_of(self, match_id: str, version: int) -> None:
        audience = self._audiences.get(match_id)
        if audience is not None and version > audience.version:
            audience.version = version
            audience.wake()

    def doubt(self, match_id: str | None = None) -> None:
        """Makes the watchers of one match, or of all, ask the store."""
        for key in self._audiences if match_id is None else (match_id,):
            if (audience := self._audiences.get(key)) is not None:
                audience.doubts += 1
                audience.wake()

    def close(self) -> None:
        self._closing = True
        for audience in self._audiences.values():
            audience.wake()

    async def watch(
        self, match_id: str, viewer: Viewer | None, after_version: int | None
    ) -> AsyncGenerator[Snapshot | None]:
        """Yields None for a heartbeat."""
        if self.watchers >= self._max_watchers:
            raise refusal(
                "TOO_MANY_WATCHERS", f"This server's limit of {self._max_watchers} is reached."
            )
        # Listen before the first read, so that no change falls between the two.
        alarm = Alarm()
        audience = self._audiences.setdefault(match_id, _Audience())
        audience.alarms.add(alarm)
        self.watchers += 1
        try:
            doubts = audience.doubts
            snapshot = await self._keeper.read(match_id)
            seen = _starting_version(snapshot, viewer, after_version)
            audience.version = max(audience.version, snapshot.record.version)
            if seen == snapshot.record.version:
                yield snapshot if after_version is None else None
                if snapshot.record.is_final:
                    return
            while not self._closing:
                latest = audience.latest
                if latest is not None and latest.record.version == seen + 1:
                    changes = [latest]
                elif audience.version > seen or audience.doubts != doubts:
                    doubts = audience.doubts
                    changes = await self._read_after(match_id, audience, seen)
                    if len(changes) == _CHANGES_A_READ:
                        doubts = -1  # there may be more that nobody announced
                    elif not changes and audience.version > seen:
                        # News of a version that the store lacks must not make this loop spin.
                        await alarm.sleep(self._heartbeat)
                else:
                    if not await alarm.sleep(self._heartbeat):
                        yield None
                    continue
                for snapshot in changes:
                    yield snapshot
                    if snapshot.record.is_final:
                        return
                    seen = snapshot.record.version
            raise shutting_down()
        finally:
            self.watchers -= 1
            audience.alarms.remove(alarm)
            if not audience.alarms:
                del self._audiences[match_id]

    async def _read_after(self, match_id: str, audience: _Audience, seen: int) -> list[Snapshot]:
        """Watchers who ask the same, having heard the same news, share one read."""
        key = (seen, audience.version, audience.doubts)

        async def read() -> list[Snapshot]:
            transaction = self._keeper.table.since(match_id, seen, _CHANGES_A_READ)
            return [Snapshot(record) for record in await self._keeper.database.run(transaction)]

        def forget(task: asyncio.Task[list[Snapshot]]) -> None:
            del audience.reads[key]
            if not task.cancelled():
                task.exception()  # its askers may all have left

        if key not in audience.reads:
            audience.reads[key] = asyncio.create_task(read())
            audience.reads[key].add_done_callback(forget)
        return await asyncio.shield(audience.reads[key])


def _starting_version(snapshot: Snapshot, viewer: Viewer | None, after_version: int | None) -> int:
    record = snapshot.record
    if viewer is not None:
        viewer.side_in(record)
    if after_version is None:
        return record.version
    if after_version > record.version:
        raise refusal(
            "VERSION_AHEAD",
            f"after_version: the match is only at version {record.version}; leave it out.",
        )
    return after_version
