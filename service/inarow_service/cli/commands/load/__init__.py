"""`inarow load`."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from inarow_core import Level, Rules, Topology
from inarow_service.cli.failure import fail
from inarow_service.cli.rules_options import with_rules, word_of, words_of
from inarow_service.transports import addresses

DEFAULT_RATE = "100"
DEFAULT_DEPTHS = "4,8,12"
_CANNOT_RUN = 2

_LOAD, _RULES, _SERVER, _RESULTS = "Load", "Rules", "Server", "Results"


def register(app: typer.Typer) -> None:
    app.command()(with_rules(load))


def _option(panel: str, sentence: str, *names: str, **settings: Any) -> Any:  # noqa: ANN401
    return typer.Option(*names, help=sentence, rich_help_panel=panel, **settings)


def _seconds(sentence: str) -> Any:  # noqa: ANN401
    return _option(_LOAD, sentence, metavar="SECONDS")


def _list(panel: str, sentence: str, default: str | bool = False) -> Any:  # noqa: ANN401
    return _option(panel, sentence, metavar="LIST", show_default=default)


def load(
    *,
    rules: Callable[..., Rules],
    rate: Annotated[
        list[str] | None,
        _list(_LOAD, "Calls a second, sent whether or not answers come.", DEFAULT_RATE),
    ] = None,
    concurrency: Annotated[
        list[str] | None, _list(_LOAD, "Instead of a rate, callers who wait for each answer.")
    ] = None,
    depth: Annotated[
        list[str] | None, _list(_LOAD, "Depths, such as 4,6 or 8-12.", DEFAULT_DEPTHS)
    ] = None,
    level: Annotated[list[str] | None, _list(_LOAD, f"{words_of(Level)} or all.")] = None,
    duration: Annotated[float, _seconds("Measured in each step.")] = 5.0,
    warmup: Annotated[float, _seconds("Of load before that.")] = 1.0,
    time_limit: Annotated[float, _seconds("For each search.")] = 1.0,
    positions: Annotated[
        int, _option(_LOAD, "Positions to go through.", min=1, max=1_000_000)
    ] = 1000,
    seed: Annotated[int, _option(_LOAD, "Fixes the positions and the arrivals.", min=0)] = 1,
    topology: Annotated[
        list[str] | None, _list(_RULES, f"{words_of(Topology)} or all.", "plane")
    ] = None,
    # No variable sets this: load goes only where the command line sends it.
    grpc_address: Annotated[
        str, _option(_SERVER, "HOST:PORT or unix:PATH.", metavar="ADDRESS")
    ] = addresses.DEFAULT_GRPC_ADDRESS,
    connections: Annotated[
        int, _option(_SERVER, "Connections, to reach replicas behind one address.", min=1, max=256)
    ] = 1,
    token_file: Annotated[Path | None, _option(_SERVER, "Holds the bearer token.")] = None,
    tls: Annotated[bool, _option(_SERVER, "Use TLS; implied by those below.", "--tls")] = False,
    tls_ca: Annotated[Path | None, _option(_SERVER, "Trust this PEM certificate.")] = None,
    tls_cert: Annotated[Path | None, _option(_SERVER, "A certificate for mutual TLS.")] = None,
    tls_key: Annotated[Path | None, _option(_SERVER, "Its key.")] = None,
    max_p99_ms: Annotated[
        float | None,
        _option(_RESULTS, "Exit with 1 unless each step serves 99% of its calls in this time."),
    ] = None,
    json: Annotated[Path | None, _option(_RESULTS, "Write JSON here; - is stdout.")] = None,
    plot: Annotated[Path | None, _option(_RESULTS, "Write an SVG plot here.")] = None,
) -> None:
    """Find out what depth a running server can afford at a rate of calls.

    A LIST is comma-separated. There is one step for each topology, load and strength.
    """
    # Or gRPC's C core would write over the progress bar.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    from inarow_service.cli.commands.load import plan
    from inarow_service.cli.commands.load.credentials import read_tls, read_token
    from inarow_service.cli.commands.load.run import run_load_test

    try:
        if rate and concurrency:
            raise plan.LoadError("choose --rate or --concurrency, not both")
        try:
            address = str(addresses.parse_grpc_address(grpc_address).dialable())
        except ValueError as error:
            raise plan.LoadError(f"--grpc-address: {error}") from None
        topologies = plan.parse_choices("--topology", topology or ["plane"], Topology)
        steps = plan.sweep_steps(
            [rules(topology=word_of(each)) for each in topologies],
            plan.parse_concurrencies(concurrency or []) or plan.parse_rates(rate or [DEFAULT_RATE]),
            [
                *plan.parse_depths(depth or ([] if level else [DEFAULT_DEPTHS])),
                *plan.parse_choices("--level", level or [], Level),
            ],
        )
        max_p99 = None if max_p99_ms is None else max_p99_ms / 1000
        status = run_load_test(
            plan.Plan(steps, duration, warmup, time_limit, positions, seed, max_p99),
            address=address,
            connections=connections,
            credentials=read_tls(tls, tls_ca, tls_cert, tls_key),
            token=read_token(token_file),
            json_path=json,
            plot_path=plot,
        )
    except plan.LoadError as error:
        fail(error, _CANNOT_RUN)
    except typer.BadParameter as error:
        fail(f"{error.param_hint}: {error}", _CANNOT_RUN)
    raise typer.Exit(status)
