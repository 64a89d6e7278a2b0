"""How a command gives up."""

from typing import NoReturn

import typer


def fail(message: object, status: int = 1) -> NoReturn:
    typer.echo(f"inarow: {' '.join(str(message).split())}", err=True)
    raise typer.Exit(status)
