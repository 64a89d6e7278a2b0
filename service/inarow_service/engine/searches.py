"""The one way into the core's searches, in core types. Calls and matches' AI turns both take it."""

import asyncio
import math
from collections import deque
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from time import monotonic
from typing import Generic, NamedTuple

from inarow_core import (
    SKILLS,
    Analysis,
    Choice,
    Convention,
    Engine,
    Level,
    MoveResult,
    NoPuzzleError,
    Opening,
    Position,
    Puzzle,
    Review,
    Rules,
    SearchStats,
    Stop,
    find_opening,
    find_puzzle,
)
from inarow_service.admission.places import Places
from inarow_service.api.call import Caller, Phase
from inarow_service.api.errors import NoRoomError
from inarow_service.engine.metrics import SearchMetrics, strength_label
from inarow_service.engine.scheduler import Answer, Scheduler, Search
from inarow_service.engine.streams import AnalysisStream

_PLIES_PER_PHASE = 4
# Analysis streams that may stay open for their readers, beyond the searches that may run or wait.
UNREAD_STREAMS = 128
# Batches under way, beyond one for each worker. Each holds megabytes, and more would be no faster.
WAITING_BATCHES = 8
_PUZZLE_RETRY_AFTER = 0.5


class Timed(NamedTuple, Generic[Answer]):
    """An answer, with the seconds spent searching (trials included) and waiting for a thread."""

    answer: Answer
    elapsed: float
    queued: float


class Searches:
    """Each method takes a checked request, and raises NoRoomError if it must be refused.

    A time limit includes the wait for a thread, and is clamped to `max_time_limit`.
    """

    def __init__(
        self,
        engine: Engine,
        scheduler: Scheduler,
        metrics: SearchMetrics,
        max_time_limit: float,
        streams_per_caller: int | None = None,
    ) -> None:
        self._engine = engine
        self._scheduler = scheduler
        self._metrics = metrics
        self.max_time_limit = max_time_limit
        self.workers = scheduler.worker_count
        streams = self.workers + scheduler.max_queue + UNREAD_STREAMS
        self._streams = Places(streams, streams_per_caller, "TOO_MANY_STREAMS", "open analyses")
        batches = self.workers + WAITING_BATCHES
        self._batches = Places(batches, scheduler.per_caller, "QUEUE_FULL", "batches under way")

    async def best_move(
        self,
        position: Position,
        time_limit: float,
        caller: Caller,
        phases: list[Phase] | None = None,
        *,
        depth: int | None = None,
        level: Level | None = None,
        skill: int | None = None,
        seed: int | None = None,
    ) -> Timed[Choice]:
        def run(time_limit: float, stop: Stop, trial: bool) -> Choice:
            return self._engine.best_move(
                position,
                depth=depth,
                level=level,
                skill=skill,
                time_limit=time_limit,
                seed=seed,
                stop=stop,
            )

        strength = strength_label(depth, level, skill)
        kind = _kind(position, strength, depth, level.skill if level else skill)
        search = Search(run, kind, min(time_limit, self.max_time_limit), caller, phases)
        return await self._run(search, position, strength, may_inline=True)

    async def best_moves(
        self,
        positions: Sequence[str],
        rules: Rules,
        time_limit: float,
        caller: Caller,
        phases: list[Phase] | None,
        on_results: Callable[[dict[int, MoveResult]], None],
        *,
        depth: int | None = None,
        level: Level | None = None,
        skill: int | None = None,
        seed: int | None = None,
        convention: Convention,
    ) -> SearchStats:
        """`on_results` is given each result once, by its index, on the thread that searched."""
        time_limit, stop, arrived = min(time_limit, self.max_time_limit), Stop(), monotonic()
        batch = self._engine.begin_batch(
            positions,
            rules,
            depth=depth,
            level=level,
            skill=skill,
            time_limit=time_limit,
            seed=seed,
            convention=convention,
            stop=stop,
        )
        began = math.inf

        def run_slice(threads: int) -> None:
            nonlocal began
            began = min(began, monotonic())
            on_results(batch.search_slice(threads))

        place = self._batches.take(caller, lambda: running.cancel())
        running = asyncio.create_task(
            self._scheduler.run_in_slices(batch, run_slice, stop, time_limit, caller)
        )
        try:
            await running
        except asyncio.CancelledError:
            if not place.lost:
                raise
            raise self._batches.refusal() from None
        finally:
            self._batches.release(place)
        ended = monotonic()
        began = min(began, ended)
        self._metrics.observe(rules, "batch", batch.stats, ended - began, began - arrived)
        if phases is not None:
            phases += Phase("queue", arrived, began), Phase("search", began, ended)
        return batch.stats

    async def evident_move(
        self, position: Position, time_limit: float, caller: Caller
    ) -> Choice | None:
        """The perfect move, if a book or a short proof gives it without a worker."""

        def run(time_limit: float, stop: Stop, trial: bool) -> Choice:
            return self._engine.best_move(position, time_limit=time_limit, stop=stop)

        strength = strength_label(None, Level.PERFECT)
        search = Search(run, _kind(position, strength), time_limit, caller)
        choice = await self._scheduler.try_on_spare(search)
        if choice is None or choice.stats.timed_out:
            return None
        self._metrics.observe(position.rules, strength, choice.stats, search.elapsed, search.queued)
        return choice

    async def analyze(
        self,
        position: Position,
        time_limit: float,
        caller: Caller,
        phases: list[Phase] | None,
        depth: int | None,
    ) -> AsyncGenerator[Timed[Analysis]]:
        stream = AnalysisStream(len(position.legal_moves))

        def run(time_limit: float, stop: Stop, trial: bool) -> Analysis:
            analyses = self._engine.analyze(position, depth=depth, time_limit=time_limit, stop=stop)
            return stream.fill(analyses, trial)

        kind = _kind(position, "analysis", depth)
        search = Search(run, kind, min(time_limit, self.max_time_limit), caller, phases)
        place = self._streams.take(caller, lambda: searching.cancel())
        searching = asyncio.create_task(self._run(search, position, "analysis"))
        try:
            async with aclosing(stream.read(searching)) as analyses:
                async for analysis in analyses:
                    if place.lost:
                        break
                    yield Timed(analysis, analysis.stats.elapsed, search.queued)
            if place.lost:
                raise self._streams.refusal()
            yield searching.result()
        finally:
            self._streams.release(place)
            if not searching.cancel() and not searching.cancelled():
                searching.exception()  # or asyncio logs a refusal whose caller has left

    async def rank_moves(
        self,
        position: Position,
        time_limit: float,
        caller: Caller,
        phases: list[Phase] | None,
        depth: int | None,
    ) -> Timed[Analysis]:
        def run(time_limit: float, stop: Stop, trial: bool) -> Analysis:
            analyses = self._engine.analyze(position, depth=depth, time_limit=time_limit, stop=stop)
            return deque(analyses, maxlen=1).pop()

        kind = _kind(position, "analysis", depth)
        search = Search(run, kind, min(time_limit, self.max_time_limit), caller, phases)
        return await self._run(search, position, "analysis")

    async def review(
        self, position: Position, time_limit: float, caller: Caller, phases: list[Phase] | None
    ) -> Timed[Review]:
        def run(time_limit: float, stop: Stop, trial: bool) -> Review:
            return self._engine.review(position, time_limit=time_limit, stop=stop)

        kind = _kind(position, "review")
        search = Search(run, kind, min(time_limit, self.max_time_limit), caller, phases)
        return await self._run(search, position, "review")

    async def puzzle(
        self,
        rules: Rules,
        win_in: int,
        seed: int | None,
        time_limit: float,
        caller: Caller,
        phases: list[Phase] | None,
    ) -> Puzzle:
        def run(time_limit: float, stop: Stop, trial: bool) -> Puzzle | NoPuzzleError:
            try:
                return find_puzzle(
                    self._engine, rules, win_in, seed=seed, time_limit=time_limit, stop=stop
                )
            except NoPuzzleError as error:
                return error  # the scheduler learns from its stats, as from any answer's

        limit = min(time_limit, self.max_time_limit)
        search = Search(run, hash((rules, "puzzle", win_in)), limit, caller, phases)
        found = (await self._run(search, Position(rules), "puzzle")).answer
        if isinstance(found, Puzzle):
            return found
        crowded_out = search.held_up and search.queued > limit / 2
        if found.stats.timed_out and (crowded_out or search.stop.is_set()):
            # That says nothing about the rules.
            sentence = "The server was too busy to look for long."
            raise NoRoomError("QUEUE_FULL", sentence, _PUZZLE_RETRY_AFTER)
        raise found

    async def opening(
        self,
        rules: Rules,
        plies: int | None,
        seed: int | None,
        time_limit: float,
        caller: Caller,
        phases: list[Phase] | None,
    ) -> Timed[Opening]:
        def run(time_limit: float, stop: Stop, trial: bool) -> Opening:
            return find_opening(
                self._engine, rules, plies, seed=seed, time_limit=time_limit, stop=stop
            )

        limit = min(time_limit, self.max_time_limit)
        search = Search(run, hash((rules, "opening", plies)), limit, caller, phases)
        return await self._run(search, Position(rules), "opening")

    async def _run(
        self, search: Search[Answer], position: Position, strength: str, *, may_inline: bool = False
    ) -> Timed[Answer]:
        answer = await self._scheduler.run(search, may_inline=may_inline)
        self._metrics.observe(position.rules, strength, answer.stats, search.elapsed, search.queued)
        return Timed(answer, search.elapsed, search.queued)


def _kind(
    position: Position, strength: str, depth: int | None = None, skill: int | None = None
) -> int:
    """Groups searches of like cost. One to the end of the game gets cheaper as the game goes on."""
    to_the_end = depth is None and skill in (None, SKILLS[-1])
    phase = position.ply // _PLIES_PER_PHASE if to_the_end else None
    return hash((position.rules, strength, depth, None if to_the_end else skill, phase))
