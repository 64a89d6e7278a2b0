"""Puts the parts of hosted matches together, and takes them apart in the opposite order."""

import math
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from prometheus_client import CollectorRegistry

from inarow_service.matches.auth.identity import Issuer
from inarow_service.matches.domain.machine import MatchMachine
from inarow_service.matches.domain.record import Status
from inarow_service.matches.runtime.ai_player import AiPlayer, MoveChooser
from inarow_service.matches.runtime.coordinator import Keeper
from inarow_service.matches.runtime.metrics import MatchMetrics
from inarow_service.matches.runtime.pairing import Lobby
from inarow_service.matches.runtime.timekeeper import Timekeeper
from inarow_service.matches.runtime.watching import Gallery
from inarow_service.matches.service import MatchService
from inarow_service.matches.settings import MatchSettings
from inarow_service.matches.store import database_at
from inarow_service.matches.store.match_table import MatchTable


@dataclass(frozen=True)
class _NewsDesk:
    """Hands what other replicas have done to those who wait for it here."""

    keeper: Keeper
    gallery: Gallery
    lobby: Lobby

    def match_changed(self, match_id: str, version: int) -> None:
        self.keeper.forget_older(match_id, version)
        self.gallery.hear_of(match_id, version)

    def ticket_removed(self, ticket_id: str) -> None:
        self.lobby.wake(ticket_id)

    def lost_track(self) -> None:
        self.gallery.doubt()


@asynccontextmanager
async def assemble(
    settings: MatchSettings, engine: MoveChooser, registry: CollectorRegistry
) -> AsyncIterator[MatchService]:
    assert settings.store is not None
    issuer = None
    if settings.oidc_issuer is not None and settings.oidc_audience is not None:
        issuer = Issuer(settings.oidc_issuer, settings.oidc_audience)
    database = database_at(settings.store)
    metrics = MatchMetrics(registry)
    machine = MatchMachine(_ms(settings.invite_expiry), _ms(settings.abandon_after))
    table = MatchTable(database.dialect, settings.max_open_matches)
    keeper = Keeper(database, table, machine, metrics)
    gallery = Gallery(keeper, settings.max_watchers, settings.watch_heartbeat)
    move_time = _ms(settings.move_time)
    lobby = Lobby(keeper, move_time, settings.ai_stand_in_after, settings.max_waiting_players)
    ai = AiPlayer(keeper, engine, settings.ai_move_time)
    retention = {
        Status.FINISHED: _ms(settings.keep_finished),
        Status.ABANDONED: _ms(settings.keep_abandoned),
    }
    timekeeper = Timekeeper(keeper, ai, gallery, retention)
    service = MatchService(keeper, lobby, gallery, issuer, move_time)

    keeper.followers += [gallery.show, ai.consider, timekeeper.notice]
    database.listener = _NewsDesk(keeper, gallery, lobby)
    metrics.store_up.set_function(lambda: database.up_since is not None)
    metrics.watchers.set_function(lambda: gallery.watchers)
    metrics.waiting_players.set_function(lambda: lobby.waiting)

    async with AsyncExitStack() as stack:
        stack.push_async_callback(database.close)
        await database.open()
        stack.push_async_callback(lobby.finish_departures)
        stack.push_async_callback(ai.close)
        timekeeper.start()
        stack.push_async_callback(timekeeper.close)
        stack.callback(service.begin_shutdown)
        yield service


def _ms(seconds: float) -> int:
    return math.ceil(seconds * 1000)
