"""`inarow gomocup`, which is also the command `pbrain-inarow`."""

import sys

import typer

from inarow_service.cli.commands.gomocup.brain import Brain


def register(app: typer.Typer) -> None:
    app.command()(gomocup)


def gomocup() -> None:
    """Play gomoku for a tournament manager, by the Gomocup protocol on standard input and output.

    It plays freestyle and exactly five, on boards with sides of 5 to 20.
    """
    # A manager may name its folder in any code page.
    with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as lines:
        for answer in Brain(lines).answers():
            print(answer, flush=True)


def main() -> None:
    typer.run(gomocup)
