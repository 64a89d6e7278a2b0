"""The flags that choose the rules, shared by the commands that run the core in process."""

import functools
import inspect
from collections.abc import Callable
from enum import IntEnum
from typing import Annotated, Any, Literal, TypeVar

import typer

from inarow_core import GameKind, Goal, InputError, Rules, Topology

Member = TypeVar("Member", bound=IntEnum)


def word_of(member: IntEnum) -> str:
    """An enum member as the command line spells it: "connect-four"."""
    return member.name.lower().replace("_", "-")


def member_of(kind: type[Member], word: str) -> Member:
    return kind[word.upper().replace("-", "_")]


def with_rules(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces a command's `rules` parameter with the flags that describe one."""
    flags = inspect.signature(_rules_from_flags).parameters
    own = inspect.signature(command).parameters
    parameters = [*(own[name] for name in own if name != "rules"), *flags.values()]

    @functools.wraps(command)
    def run(**given: Any) -> None:  # noqa: ANN401
        rules = _rules_from_flags(**{name: given.pop(name) for name in flags})
        command(rules=rules, **given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _flag(text: str, *names: str, metavar: str | None = None) -> Any:  # noqa: ANN401
    return typer.Option(
        *names, help=text, metavar=metavar, case_sensitive=False, rich_help_panel="Rules"
    )


def _rules_from_flags(
    *,
    game: Annotated[
        Literal["connect-four", "tic-tac-toe", "gomoku"],
        _flag("connect-four, tic-tac-toe or gomoku: a preset for the flags below.", metavar="NAME"),
    ] = "connect-four",
    topology: Annotated[
        Literal["plane", "cylinder", "mobius", "torus", "klein", "projective"],
        _flag("plane, cylinder, mobius, torus, klein or projective.", metavar="NAME"),
    ] = "plane",
    goal: Annotated[
        Literal["normal", "misere", "notakto"],
        _flag("normal, misere (a line loses) or notakto (both also place x).", metavar="NAME"),
    ] = "normal",
    width: Annotated[int | None, _flag("Columns, 3 to 19.", metavar="N")] = None,
    height: Annotated[int | None, _flag("Rows, 3 to 19.", metavar="N")] = None,
    line_length: Annotated[int | None, _flag("Stones in a line, 3 to 10.", metavar="N")] = None,
    gravity: Annotated[bool | None, _flag("Whether stones drop.")] = None,
    exact_length: Annotated[bool | None, _flag("Whether a longer run is no line.")] = None,
) -> Rules:
    try:
        return Rules(
            member_of(GameKind, game),
            member_of(Topology, topology),
            member_of(Goal, goal),
            width=width,
            height=height,
            line_length=line_length,
            gravity=gravity,
            exact_length=exact_length,
        )
    except InputError as error:
        flag = "--" + error.field.removeprefix("rules.").replace("_", "-")
        raise typer.BadParameter(str(error), param_hint=flag) from None
