"""Runs a plan's steps in turn, and shows how far it has come."""

import asyncio
import gc
import itertools
import random
import time
from collections.abc import Iterator, Sequence
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from inarow.v1 import engine_pb2, game_pb2
from inarow_core import Level, Rules
from inarow_service.api.conversion.states import rules_to_proto, wire_enum
from inarow_service.cli.commands.load.driver import StepRun
from inarow_service.cli.commands.load.plan import Depth, Plan, Skill, Step
from inarow_service.cli.commands.load.positions import played_positions
from inarow_service.cli.commands.load.report import Report, milliseconds
from inarow_service.cli.commands.load.results import Result, summarize
from inarow_service.cli.commands.load.target import CallError, Target, unreachable

# Drawing takes time from the calls in flight, so it is rare.
REDRAW_SECONDS = 0.5
_PERFECT = Level.PERFECT, Skill(Level.PERFECT.skill)


async def sweep(target: Target, report: Report, console: Console) -> None:
    """Adds each result to `report` as it comes, so that an interrupted run keeps them."""
    plan = report.plan
    try:
        report.server_version = (await target.describe()).version
    except CallError as error:
        raise unreachable(report.address, error) from None
    for rules, steps in itertools.groupby(plan.steps, lambda step: step.rules):
        positions = await _positions(rules, plan, console)
        for step in steps:
            title = f"[{len(report.results) + 1}/{len(plan.steps)}] {step}"
            requests = _requests(step, positions, plan)
            # Or a garbage collection of all that is loaded would show as the server's latency.
            gc.freeze()
            try:
                run = asyncio.create_task(StepRun(target, requests, plan).run(step.load))
                await _follow(run, title, plan.warmup + plan.duration, console)
            finally:
                gc.unfreeze()
            report.results.append(summarize(step, run.result(), plan.max_p99))
            console.print(f"{title}: {_gist(report.results[-1])}", markup=False)


async def _positions(rules: Rules, plan: Plan, console: Console) -> list[game_pb2.Position]:
    rules_message = rules_to_proto(rules)
    played = itertools.islice(played_positions(rules, plan.seed), plan.positions)
    positions = []
    with _progress(console, auto_refresh=True) as progress:
        for position in progress.track(played, plan.positions, description="Playing games"):
            positions.append(game_pb2.Position(rules=rules_message, moves=position.moves or ""))
            await asyncio.sleep(0)  # lets Ctrl-C in
    # In game order, the costly opening positions would arrive in bursts.
    random.Random(plan.seed).shuffle(positions)
    return positions


def _requests(step: Step, positions: Sequence[game_pb2.Position], plan: Plan) -> Iterator[bytes]:
    """Every step sends the same positions in the same order, so that steps can be compared."""
    requests = []
    for index, position in enumerate(positions):
        request = engine_pb2.BestMoveRequest(position=position)
        request.time_limit.FromTimedelta(timedelta(seconds=plan.time_limit))
        if isinstance(step.strength, Depth):
            request.depth = step.strength.plies
        elif isinstance(step.strength, Skill):
            request.skill = step.strength.number
        else:
            request.level = wire_enum(step.strength)
        # The others repeat without a seed, and with one would also look for equal moves.
        if step.strength not in _PERFECT and not isinstance(step.strength, Depth):
            request.seed = index
        requests.append(request.SerializeToString())
    return itertools.cycle(requests)


async def _follow(run: asyncio.Task[object], title: str, seconds: float, console: Console) -> None:
    started = time.monotonic()
    with _progress(console, auto_refresh=False) as progress:
        bar = progress.add_task(title, total=seconds)
        try:
            while not run.done():
                progress.update(bar, completed=time.monotonic() - started, refresh=True)
                await asyncio.wait([run], timeout=REDRAW_SECONDS)
        finally:
            run.cancel()
            await asyncio.wait([run])


def _progress(console: Console, *, auto_refresh: bool) -> Progress:
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        console=console,
        transient=True,
        auto_refresh=auto_refresh,
        disable=not console.is_terminal,
    )


def _gist(result: Result) -> str:
    answers = f"{result.answered} of {result.calls} answered"
    return f"{answers}, p99 {milliseconds(result.latency.p99)} ms" if result.latency else answers
