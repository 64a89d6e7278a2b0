"""`inarow solve`: exact scores, in the format of Pascal Pons's Connect Four solver."""

import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import typer

from inarow_core import Cell, Engine, InputError, Position, Proof, Rules
from inarow_service.cli.local_engine import Books, HashMb, NoBook, open_engine
from inarow_service.cli.position_lines import UNPLAYABLE, numbered_lines, read_entry
from inarow_service.cli.rules_options import with_rules
from inarow_service.cli.status_line import StatusLine
from inarow_service.server.cpus import usable_cpus

STANDARD_INPUT = Path("-")
WEAK_SCORES = {Proof.WIN: 1, Proof.DRAW: 0, Proof.LOSS: -1}


def register(app: typer.Typer) -> None:
    app.command()(with_rules(solve))


def solve(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="One position a line. Default: standard input."),
    ] = None,
    *,
    rules: Rules,
    weak: Annotated[
        bool, typer.Option("--weak", "-w", help="Only the result: 1 wins, 0 draws, -1 loses.")
    ] = False,
    analyze: Annotated[
        bool,
        typer.Option("--analyze", "-a", help="Score every column, or without gravity every cell."),
    ] = False,
    workers: Annotated[
        int | None,
        typer.Option(
            min=1, max=256, metavar="N", help="Threads on one position. Default: the usable cores."
        ),
    ] = None,
    hash_mb: HashMb = 64,
    book: Books = None,
    no_book: NoBook = False,
) -> None:
    """Print each position with its exact score.

    A positive score wins for the side to move, and a larger one wins sooner. 0 is a draw.
    """
    engine = open_engine(hash_mb, no_book, book)
    run = Run(engine, rules, weak, analyze, workers or usable_cpus())
    try:
        for path in files or [STANDARD_INPUT]:
            run.solve_file(path)
    except BrokenPipeError:
        raise  # The reader has seen enough; typer ends quietly.
    except OSError as error:
        run.refuse(f"after {run.solved:,} positions", f"{error.strerror}.")
    finally:
        run.status.clear()
    if run.failed:
        raise typer.Exit(1)


@dataclass
class Run:
    engine: Engine
    rules: Rules
    weak: bool
    analyze: bool
    workers: int
    status: StatusLine = field(default_factory=StatusLine)
    solved: int = 0
    failed: bool = False
    file_has_scores: bool = False

    def solve_file(self, path: Path) -> None:
        is_piped = path == STANDARD_INPUT
        self.file_has_scores = False
        with ExitStack() as stack:
            try:
                stream = sys.stdin.buffer if is_piped else stack.enter_context(path.open("rb"))
            except OSError as error:
                self.refuse(str(path), f"{error.strerror}.")
                return
            for number, line in numbered_lines(stream):
                self.solve_line(line, f"line {number}" if is_piped else f"{path}, line {number}")
                if stream.isatty():
                    self.status.clear()  # or it would be drawn over what is typed next

    def solve_line(self, line: str, place: str) -> None:
        try:
            position, label, had_score, ambiguous = read_entry(line, self.rules)
        except InputError as error:
            self.refuse(place, str(error))
            return
        if position.to_move is None:
            self.refuse(place, f"the game ended with move {position.ply}; take that move back.")
            return
        if ambiguous and not self.file_has_scores:
            pair = ",".join(line.split())
            self.report(place, f'read as one move and a score; for two moves write "{pair}".')
        self.file_has_scores |= had_score and not ambiguous
        scores = (
            self.score_moves(position, place) if self.analyze else [self.score(position, place)]
        )
        if sys.stdout.isatty():
            self.status.clear()
        print(label, *scores, flush=True)
        self.solved += 1

    def score_moves(self, position: Position, place: str) -> list[int]:
        """By column; without gravity by cell, in the order of a grid."""
        rules = self.rules
        rows = [0] if rules.gravity else range(rules.height, 0, -1)
        scores = {Cell(c, row): UNPLAYABLE for row in rows for c in range(1, rules.width + 1)}
        for move in position.legal_moves:
            score = -self.score(position.play(move), f"{place}, move {move}")
            scores[Cell(move.column) if rules.gravity else move] = score
        return list(scores.values())

    def score(self, position: Position, place: str) -> int:
        self.status.text = f"{self.solved:,} solved; at {place}"
        solution = self.engine.solve(position, weak=self.weak, threads=self.workers)
        if self.weak:
            return WEAK_SCORES[solution.proof]
        assert solution.score is not None
        return solution.score

    def report(self, place: str, message: str) -> None:
        self.status.clear()
        typer.echo(f"inarow: {place}: {message}", err=True)

    def refuse(self, place: str, message: str) -> None:
        self.failed = True
        self.report(place, message)
