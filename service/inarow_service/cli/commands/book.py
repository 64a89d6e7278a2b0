"""`inarow book build`."""

import signal
from pathlib import Path
from typing import Annotated

import typer

from inarow_core import BookError, BookProgress, InputError, Rules, Stop, build_book
from inarow_service.cli.failure import fail
from inarow_service.cli.local_engine import HashMb, open_engine
from inarow_service.cli.rules_options import with_rules
from inarow_service.cli.status_line import StatusLine

INTERRUPTED = 130


def register(app: typer.Typer) -> None:
    book = typer.Typer(no_args_is_help=True, help="Make opening books.")
    book.command()(with_rules(build))
    app.add_typer(book, name="book")


def build(
    file: Annotated[
        Path, typer.Argument(dir_okay=False, metavar="FILE", help="The book to make or go on with.")
    ],
    *,
    rules: Rules,
    minutes: Annotated[
        float, typer.Option(min=0.001, max=1e6, metavar="N", help="How long this run may work.")
    ] = 30,
    max_bytes: Annotated[
        int, typer.Option(min=1024, max=2**40, metavar="N", help="How large the book may grow.")
    ] = 2_000_000,
    hash_mb: HashMb = 1024,
) -> None:
    """Store the positions that are slow to solve.

    Ctrl-C keeps the work so far, and the same command goes on from there.
    """
    # What an earlier run has stored shortens the proofs of this one.
    earlier = [file] if file.exists() else []
    engine = open_engine(hash_mb, no_book=not earlier, books=earlier)
    status, stop = StatusLine(), Stop()
    status.text = "solving the empty board"

    def show(progress: BookProgress) -> None:
        status.text = f"{progress.positions:,} positions; at ply {progress.ply}"

    signals = signal.SIGINT, signal.SIGTERM
    handlers = [signal.signal(number, lambda *_: stop.set()) for number in signals]
    try:
        built = build_book(
            rules,
            file,
            engine=engine,
            seconds=60 * minutes,
            max_bytes=max_bytes,
            progress=show,
            stop=stop,
        )
    except InputError as error:
        raise typer.BadParameter(str(error)) from None
    except BookError as error:
        fail(error)
    except OSError as error:
        fail(f"{file}: {error.strerror}.")
    finally:
        status.clear()
        for number, handler in zip(signals, handlers, strict=True):
            signal.signal(number, handler)
    state = "complete" if built.complete else "run the command again to go on"
    typer.echo(f"{file}: {built.positions:,} positions; {state}.")
    if stop.is_set():
        raise typer.Exit(INTERRUPTED)
