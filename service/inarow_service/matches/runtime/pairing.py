"""Waiting for a random opponent. The queue itself is in the store, where replicas share it."""

import asyncio
import secrets
import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from inarow_core import Level, Rules
from inarow_service.api.errors import ServiceError, shutting_down
from inarow_service.matches.auth.credentials import Receipt, new_id
from inarow_service.matches.domain.errors import refusal
from inarow_service.matches.domain.record import MatchRecord, Seat
from inarow_service.matches.runtime.alarm import Alarm
from inarow_service.matches.runtime.coordinator import Keeper
from inarow_service.matches.store.codec import rules_key
from inarow_service.matches.store.ticket_table import TICKET_LIFE_MS, Ticket, TicketTable, Visit
from inarow_service.matches.views import Snapshot

_RENEW_INTERVAL = TICKET_LIFE_MS / 1000 / 3


class Wish(NamedTuple):
    rules: Rules
    rated: bool
    stand_in: Level | None


def in_random_order(one: Seat, another: Seat) -> tuple[Seat, Seat]:
    return (one, another) if secrets.randbits(1) else (another, one)


class Lobby:
    def __init__(
        self, keeper: Keeper, move_time: int, stand_in_after: float, max_waiting: int
    ) -> None:
        self._keeper = keeper
        self._tickets = TicketTable(keeper.table)
        self._move_time = move_time
        self._stand_in_after = stand_in_after
        self._max_waiting = max_waiting
        self._alarms: dict[str, Alarm] = {}
        self._waiting: set[str] = set()
        self._departures: set[asyncio.Task[None]] = set()
        self._closing = False

    @property
    def waiting(self) -> int:
        """Players who hold a place in the queue."""
        return len(self._waiting)

    def wake(self, ticket_id: str) -> None:
        if (alarm := self._alarms.get(ticket_id)) is not None:
            alarm.ring()

    def close(self) -> None:
        self._closing = True
        for alarm in self._alarms.values():
            alarm.ring()

    async def finish_departures(self) -> None:
        while self._departures:
            await asyncio.wait(self._departures)

    async def find(self, seat: Seat, wish: Wish, receipt: Receipt) -> Snapshot:
        queue = f"{rules_key(wish.rules)} {'rated' if wish.rated else 'unrated'}"
        ticket = Ticket(new_id(), queue, seat, receipt)
        stand_in_at = time.monotonic() + self._stand_in_after
        alarm = self._alarms[ticket.id] = Alarm()
        visiting: asyncio.Future[Visit] | None = None
        try:
            while not self._closing:
                until_stand_in = stand_in_at - time.monotonic()
                stand_in = wish.stand_in if until_stand_in <= 0 else None
                visiting = self._visit(ticket, wish._replace(stand_in=stand_in), visiting is None)
                if (match := (await asyncio.shield(visiting)).match) is not None:
                    visiting = None
                    return Snapshot(match)
                # Checked only now, since a full lobby must still let in those who would empty it.
                if ticket.id not in self._waiting and self.waiting >= self._max_waiting:
                    raise refusal(
                        "TOO_MANY_WAITING",
                        f"This server's limit of {self._max_waiting} waiting players is reached.",
                    )
                self._waiting.add(ticket.id)
                pause = _RENEW_INTERVAL
                if wish.stand_in is not None:
                    pause = max(0, min(pause, stand_in_at - time.monotonic()))
                await alarm.sleep(pause)
            raise shutting_down()
        finally:
            del self._alarms[ticket.id]
            if visiting is None:
                self._waiting.discard(ticket.id)
            else:
                departure = asyncio.create_task(self._leave(ticket, visiting))
                self._departures.add(departure)
                departure.add_done_callback(self._departures.discard)

    def _visit(self, ticket: Ticket, wish: Wish, entering: bool) -> asyncio.Future[Visit]:
        now = self._keeper.database.now()
        make_match = partial(self._make_match, ticket.seat, wish, now)
        transaction = self._tickets.visit(ticket, make_match, now, entering=entering)
        visiting = self._keeper.database.run(transaction)
        visiting.add_done_callback(self._spread_news)
        return visiting

    def _make_match(
        self, seat: Seat, wish: Wish, now: int, rival: Seat | None
    ) -> MatchRecord | None:
        start = partial(self._keeper.machine.start, new_id(), wish.rules)
        if rival is not None:
            first, second = in_random_order(seat, rival)
            return start(first, second, now, move_time=self._move_time, rated=wish.rated)
        if wish.stand_in is not None:
            first, second = in_random_order(seat, Seat(ai_level=wish.stand_in, stand_in=True))
            return start(first, second, now)
        return None

    def _spread_news(self, visiting: asyncio.Future[Visit]) -> None:
        if visiting.cancelled() or visiting.exception() is not None:
            return
        visit = visiting.result()
        if visit.created and visit.match is not None:
            self._keeper.metrics.count_start("stand_in" if visit.match.against_ai else "random")
            self._keeper.announce(visit.match)
        for ticket_id in visit.removed:
            self.wake(ticket_id)

    async def _leave(self, ticket: Ticket, last_visit: asyncio.Future[Visit]) -> None:
        try:
            await asyncio.wait([last_visit])  # or it could put the ticket back
            with suppress(ServiceError):  # with the store down, the ticket expires by itself
                await self._keeper.database.run(self._tickets.leave(ticket))
        finally:
            self._waiting.discard(ticket.id)
