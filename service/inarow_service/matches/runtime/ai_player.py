"""Plays the AI's turns, through the engine's scheduler like any other search.

That it is the AI's turn is stored, and such a match falls due again and again until the AI has
moved. So a turn that is dropped here, by a restart or a database outage, is only late.
"""

import asyncio
import math
from collections import defaultdict
from typing import NamedTuple, Protocol

import structlog
from google.protobuf.duration_pb2 import Duration
from grpc import StatusCode

from inarow.v1 import engine_pb2
from inarow_core import Cell, Level
from inarow_service.api.call import Call, InternalCall
from inarow_service.api.conversion.requests import cell_from_proto
from inarow_service.api.conversion.states import state_to_proto, wire_enum
from inarow_service.api.errors import ServiceError
from inarow_service.matches.domain.record import MatchRecord
from inarow_service.matches.runtime.coordinator import Keeper
from inarow_service.matches.views import Snapshot

_SHORTEST_PAUSE = 0.05
_LONGEST_PAUSE = 1.0

_log = structlog.get_logger()


class MoveChooser(Protocol):
    """What matches need of the engine's service."""

    @property
    def workers(self) -> int: ...

    async def best_move(
        self, request: engine_pb2.BestMoveRequest, call: Call
    ) -> engine_pb2.BestMoveResponse: ...


class _Turn(NamedTuple):
    version: int
    task: asyncio.Task[None]


class AiPlayer:
    def __init__(self, keeper: Keeper, engine: MoveChooser, move_time: float) -> None:
        self._keeper = keeper
        self._engine = engine
        self._move_time = Duration()
        self._move_time.FromNanoseconds(math.ceil(move_time * 1e9))
        # A search's time limit includes its wait in the engine's queue, so turns wait here, where
        # it costs no strength. Each level waits apart, so that quick ones are not held up.
        self._slots = defaultdict[Level, asyncio.Semaphore](
            lambda: asyncio.Semaphore(engine.workers)
        )
        self._turns: dict[str, _Turn] = {}
        self._closing = False

    def is_thinking(self, match_id: str) -> bool:
        return match_id in self._turns

    def consider(self, snapshot: Snapshot) -> None:
        """Starts on the AI's turn, and drops one that an undo or a resignation has overtaken."""
        match = snapshot.record
        if (turn := self._turns.get(match.id)) is not None:
            if turn.version >= match.version:
                return
            self._turns.pop(match.id).task.cancel()
        if match.ai_to_move and not self._closing:
            self._turns[match.id] = _Turn(match.version, asyncio.create_task(self._play(match)))

    async def close(self) -> None:
        self._closing = True
        if tasks := [turn.task for turn in self._turns.values()]:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _play(self, match: MatchRecord) -> None:
        side, ply = match.position.to_move, match.position.ply
        assert side is not None
        level = match.seat(side).ai_level
        assert level is not None
        try:
            async with self._slots[level]:
                cell = await self._choose(match, level)
            await self._keeper.change(
                match.id,
                lambda latest, now: self._keeper.machine.move(
                    latest, side, cell, ply, match.undo_count, now
                ),
            )
        except ServiceError as error:
            # Mostly the match has moved on, or the store is down, which is logged already.
            _log.debug("AI turn dropped", match_id=match.id, reason=error.reason)
        except Exception:
            _log.exception("AI turn failed", match_id=match.id)
        finally:
            turn = self._turns.get(match.id)
            if turn is not None and turn.version == match.version:
                del self._turns[match.id]

    async def _choose(self, match: MatchRecord, level: Level) -> Cell:
        request = engine_pb2.BestMoveRequest(
            position=state_to_proto(match.position).position,
            level=wire_enum(level),
            time_limit=self._move_time,
        )
        while True:
            try:
                response = await self._engine.best_move(request, InternalCall())
            except ServiceError as error:
                if error.code is not StatusCode.RESOURCE_EXHAUSTED:
                    raise
                pause = min(max(error.retry_after or 0, _SHORTEST_PAUSE), _LONGEST_PAUSE)
                await asyncio.sleep(pause)
            else:
                return cell_from_proto(response.move)
