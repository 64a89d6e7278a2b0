"""`inarow book build`."""

import signal
from pathlib import Path
from typing import Annotated

import typer

from inarow_core import BookError, BookProgress, InputError, Rules, Stop, build_book
from inarow_service.cli.failure import fail
from inarow_service.cli.local_engine import HashMb, interruptibly, open_engine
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
    engine = open_engine(hash_mb, no_book=True)
    status = StatusLine()
    latest: BookProgress | None = None

    def note(progress: BookProgress) -> None:
        nonlocal latest
        latest = progress

    def work(stop: Stop) -> None:
        note(
            build_book(
                rules,
                file,
                engine=engine,
                seconds=60 * minutes,
                max_bytes=max_bytes,
                progress=note,
                stop=stop,
            )
        )

    def show_progress() -> None:
        status.show(
            f"{latest.positions:,} positions; at ply {latest.ply}"
            if latest
            else "solving the empty board"
        )

    on_sigterm = signal.signal(signal.SIGTERM, signal.default_int_handler)
    interrupted = False
    try:
        interruptibly(work, show_progress)
    except KeyboardInterrupt:
        interrupted = True
    except InputError as error:
        raise typer.BadParameter(str(error)) from None
    except BookError as error:
        fail(error)
    except OSError as error:
        fail(f"{file}: {error.strerror}.")
    finally:
        status.clear()
        signal.signal(signal.SIGTERM, on_sigterm)
    if latest:
        state = "complete" if latest.complete else "run the command again to go on"
        typer.echo(f"{file}: {latest.positions:,} positions; {state}.")
    if interrupted:
        raise typer.Exit(INTERRUPTED)
