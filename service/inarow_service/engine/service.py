"""EngineService with no transport: each method converts, calls the core, and converts back."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from importlib.metadata import version

import inarow_core
from inarow.v1 import engine_pb2 as pb
from inarow_core import (
    Analysis,
    Choice,
    Engine,
    IllegalMoveError,
    Level,
    Outcome,
    Position,
    Review,
    Side,
    Stop,
    referee,
)
from inarow_service.api import limits
from inarow_service.api.call import Call
from inarow_service.api.conversion import answers
from inarow_service.api.conversion.requests import (
    cell_from_proto,
    enum_from_proto,
    position_from_proto,
    rules_from_proto,
    seconds_from_proto,
)
from inarow_service.api.conversion.states import rules_to_proto, wire_enum, write_state
from inarow_service.api.errors import game_over, invalid_argument
from inarow_service.engine.metrics import Metrics, strength_label
from inarow_service.engine.scheduling.batches import Batches
from inarow_service.engine.scheduling.scheduler import Answer, Scheduler, Search
from inarow_service.engine.streams import Deepenings

SearchRequest = pb.BestMoveRequest | pb.AnalyzeRequest | pb.ReviewGameRequest

# What a search to the end of the game costs depends on how far the game has come.
_PLIES_PER_PHASE = 4


class EngineService:
    def __init__(
        self,
        engine: Engine,
        scheduler: Scheduler,
        batches: Batches,
        metrics: Metrics,
        *,
        max_time_limit: float,
        matches_enabled: bool,
    ) -> None:
        self._engine = engine
        self._scheduler = scheduler
        self.workers = scheduler.worker_count
        self._batches = batches
        self._metrics = metrics
        self._max_time_limit = max_time_limit
        self._default_time_limit = min(limits.DEFAULT_TIME_LIMIT, max_time_limit)
        self._matches_enabled = matches_enabled
        self._version = version("inarow")
        self._limits = pb.Limits(
            min_side=referee.MIN_SIDE,
            max_side=referee.MAX_SIDE,
            min_line_length=referee.MIN_LINE_LENGTH,
            max_line_length=referee.MAX_LINE_LENGTH,
            max_text_bytes=referee.MAX_TEXT_BYTES,
            max_games=limits.MAX_GAMES,
            max_message_bytes=limits.MAX_MESSAGE_BYTES,
        )
        answers.write_duration(self._limits.default_time_limit, self._default_time_limit)
        answers.write_duration(self._limits.max_time_limit, max_time_limit)

    async def describe_rules(
        self, request: pb.DescribeRulesRequest, call: Call
    ) -> pb.DescribeRulesResponse:
        resolved = rules_from_proto(request.rules)
        return pb.DescribeRulesResponse(
            rules=rules_to_proto(resolved),
            line_count=resolved.line_count,
            left_right=wire_enum(resolved.left_right),
            top_bottom=wire_enum(resolved.top_bottom),
            limits=self._limits,
            version=self._version,
            matches_enabled=self._matches_enabled,
        )

    async def get_state(self, request: pb.GetStateRequest, call: Call) -> pb.GetStateResponse:
        response = pb.GetStateResponse()
        write_state(response.state, position_from_proto(request.position))
        return response

    async def validate_move(
        self, request: pb.ValidateMoveRequest, call: Call
    ) -> pb.ValidateMoveResponse:
        position = position_from_proto(request.position)
        if not request.HasField("move"):
            raise invalid_argument(
                "move", "MOVE_MISSING", "a move is required. Give its column, counting from 1."
            )
        side = enum_from_proto(Side, request.side, "side")
        response = pb.ValidateMoveResponse()
        try:
            position = position.play(cell_from_proto(request.move), side)
            response.legal = True
        except IllegalMoveError as error:
            response.reason = wire_enum(error.illegal)
            response.message = str(error)
        write_state(response.state, position)
        return response

    async def judge_games(self, request: pb.JudgeGamesRequest, call: Call) -> pb.JudgeGamesResponse:
        resolved = rules_from_proto(request.rules)
        if len(request.games) > limits.MAX_GAMES:
            raise invalid_argument(
                "games",
                "TOO_MANY_GAMES",
                f"{len(request.games):,} games are more than the {limits.MAX_GAMES:,} that one call"
                " takes. Split them over several calls.",
            )
        return await self._batches.run(
            lambda: answers.verdicts_to_proto(inarow_core.judge_games(request.games[:], resolved))
        )

    async def best_move(self, request: pb.BestMoveRequest, call: Call) -> pb.BestMoveResponse:
        position = position_from_proto(request.position)
        depth = _depth(request, position)
        level = enum_from_proto(Level, request.level, "level")
        seed = request.seed if request.HasField("seed") else None
        time_limit = self._time_limit(request, call)
        _require_ongoing(position)

        def run(time_limit: float, stop: Stop, trial: bool) -> Choice:
            return self._engine.best_move(
                position, depth=depth, level=level, time_limit=time_limit, seed=seed, stop=stop
            )

        strength = strength_label(depth, level)
        search = Search(run, _kind(position, strength, depth), time_limit)
        choice = await self._search(search, position, strength, may_inline=True)
        response = pb.BestMoveResponse()
        answers.write_choice(response, choice.move, choice.evaluation, choice.variation)
        write_state(response.state, position.play(choice.move))
        answers.write_stats(response.stats, choice.stats, search.elapsed, search.queued)
        return response

    async def analyze(
        self, request: pb.AnalyzeRequest, call: Call
    ) -> AsyncGenerator[pb.AnalyzeResponse]:
        position = position_from_proto(request.position)
        depth = _depth(request, position)
        time_limit = self._time_limit(request, call)
        _require_ongoing(position)
        threats = inarow_core.find_threats(position)
        deepenings = Deepenings(self._engine, position, depth)
        search = Search(deepenings.search, _kind(position, "analysis", depth), time_limit)

        def respond(analysis: Analysis, elapsed: float) -> pb.AnalyzeResponse:
            response = pb.AnalyzeResponse(final=analysis.final)
            for candidate in analysis.candidates:
                answers.write_candidate(response.candidates.add(), candidate)
            answers.write_threats(response.threats, threats)
            answers.write_stats(response.stats, analysis.stats, elapsed, search.queued)
            return response

        searching = asyncio.create_task(self._search(search, position, "analysis"))
        try:
            async with aclosing(deepenings.before_final(searching)) as analyses:
                async for analysis in analyses:
                    yield respond(analysis, analysis.stats.elapsed)
            yield respond(searching.result(), search.elapsed)
        finally:
            # If it has ended, asyncio would log a refusal that nobody stayed to read.
            if not searching.cancel() and not searching.cancelled():
                searching.exception()

    async def review_game(self, request: pb.ReviewGameRequest, call: Call) -> pb.ReviewGameResponse:
        position = position_from_proto(request.position)
        if (form := request.position.WhichOneof("form")) in ("board", "grid"):
            raise invalid_argument(
                f"position.{form}",
                "NO_HISTORY",
                f"a {form} has no moves to review. Send the game as moves or a history.",
            )

        def run(time_limit: float, stop: Stop, trial: bool) -> Review:
            return self._engine.review(position, time_limit=time_limit, stop=stop)

        search = Search(run, _kind(position, "review", None), self._time_limit(request, call))
        review = await self._search(search, position, "review")
        response = pb.ReviewGameResponse()
        for move in review.moves:
            answers.write_review(response.reviews.add(), move)
        answers.write_stats(response.stats, review.stats, search.elapsed, search.queued)
        return response

    async def _search(
        self, search: Search[Answer], position: Position, strength: str, *, may_inline: bool = False
    ) -> Answer:
        answer = await self._scheduler.run(search, may_inline=may_inline)
        self._metrics.observe_search(
            position.rules, strength, answer.stats, search.elapsed, search.queued
        )
        return answer

    def _time_limit(self, request: SearchRequest, call: Call) -> float:
        limit = self._default_time_limit
        if request.HasField("time_limit"):
            limit = min(seconds_from_proto(request.time_limit, "time_limit"), self._max_time_limit)
        if (remaining := call.time_remaining()) is not None:
            limit = min(limit, remaining - _reply_margin(remaining))
        return limit


def _reply_margin(remaining: float) -> float:
    """Seconds before the caller's deadline at which a search ends, for its answer to travel."""
    return min(0.005 + remaining / 10, remaining / 2, 0.1)


def _depth(request: pb.BestMoveRequest | pb.AnalyzeRequest, position: Position) -> int | None:
    if not request.HasField("depth"):
        return None
    if request.depth < 1:
        raise invalid_argument(
            "depth",
            "BAD_DEPTH",
            f"{request.depth} is less than 1. Give the plies to search, or leave it out.",
        )
    return min(request.depth, position.rules.cell_count)


def _require_ongoing(position: Position) -> None:
    if position.outcome != Outcome.ONGOING:
        raise game_over()


def _kind(position: Position, strength: str, depth: int | None) -> int:
    to_the_end = depth is None and strength not in ("easy", "normal", "hard")
    phase = position.ply // _PLIES_PER_PHASE if to_the_end else None
    return hash((position.rules, strength, depth, phase))
