"""Running the engine inside a command: its flags, its start-up errors, and Ctrl-C."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from inarow_core import BookError, Engine, Stop
from inarow_service.cli.failure import fail

Result = TypeVar("Result")

TICK_SECONDS = 0.1

HashMb = Annotated[
    int, typer.Option(min=1, max=2**20, metavar="N", help="MiB for the search tables.")
]
NoBook = Annotated[bool, typer.Option("--no-book", help="Use no opening book.")]
Books = Annotated[
    list[Path] | None,
    typer.Option(
        exists=True,
        dir_okay=False,
        metavar="FILE",
        help="A further opening book, made by `inarow book build`. Repeatable.",
    ),
]


def open_engine(hash_mb: int, no_book: bool, books: Sequence[Path] | None = None) -> Engine:
    if no_book and books:
        raise typer.BadParameter("--no-book turns it off; drop one of them.", param_hint="--book")
    try:
        return Engine(hash_mb=hash_mb, books=not no_book, book_paths=books or ())
    except BookError as error:
        fail(error)
    except MemoryError:
        fail(f"cannot allocate {hash_mb} MiB; lower --hash-mb.")


def interruptibly(
    search: Callable[[Stop], Result], tick: Callable[[], None] = lambda: None
) -> Result:
    """Runs a search on another thread, because Python sees Ctrl-C only between its own steps.

    On Ctrl-C the search is stopped and waited for, and KeyboardInterrupt goes on.
    """
    stop = Stop()
    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(search, stop)
            while not wait([future], TICK_SECONDS).done:
                tick()
        finally:
            stop.set()
    return future.result()
