"""`inarow serve`. Its options are made from the settings, which alone parse and check them."""

import inspect
import os
from typing import Annotated, Any, Literal, get_args, get_origin

import typer
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from inarow_service.cli.failure import fail
from inarow_service.server.settings import ENV_PREFIX, FLAG_GROUPS, Settings, flag_of
from inarow_service.startup import StartupError

_BAD_SETTING = 2
_CANNOT_START = 1


def register(app: typer.Typer) -> None:
    options = [
        _option(name, field, panel)
        for panel, group in FLAG_GROUPS.items()
        for name, field in group.model_fields.items()
    ]
    serve.__signature__ = inspect.Signature(options)  # type: ignore[attr-defined]
    serve.__annotations__ = {option.name: option.annotation for option in options}
    app.command()(serve)


def serve(**flags: Any) -> None:  # noqa: ANN401
    """Run the server.

    Every flag has a variable: --hash-mb is INAROW_HASH_MB. Lists in variables are comma-separated.
    """
    given = {name: value for name, value in flags.items() if value not in (None, False, [])}
    try:
        settings = Settings(**given)
    except ValidationError as error:
        fail(_describe(error, given), _BAD_SETTING)

    # gRPC's C core reads this on import, and would write lines of its own format into the log.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    if settings.processes == 1:
        from inarow_service.server.lifecycle import run
    else:
        from inarow_service.server.processes.supervisor import run

    try:
        run(settings)
    except StartupError as error:
        fail(error, _CANNOT_START)


def _option(name: str, field: FieldInfo, panel: str) -> inspect.Parameter:
    kind: Any = str | None
    if field.annotation is bool:
        kind = bool
    elif get_origin(field.annotation) is list:
        kind = list[str] | None
    default = field.default
    shown = f"{default:.10g}" if isinstance(default, float) else str(default)
    has_default = kind is not bool and isinstance(default, str | int | float)
    option = typer.Option(
        flag_of(name),
        help=(field.description or "") + (f" Default: {shown}." if has_default else ""),
        metavar=None if kind is bool else _metavar(name, field),
        show_default=False,
        rich_help_panel=panel,
    )
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if kind is bool else None,
        annotation=Annotated[kind, option],
    )


def _metavar(name: str, field: FieldInfo) -> str:
    if get_origin(field.annotation) is Literal:
        return "|".join(get_args(field.annotation))
    if "Path" in str(field.annotation):
        return "FILE"
    if {int, float} & {field.annotation, *get_args(field.annotation)}:
        return "N"
    return name.rpartition("_")[2].upper()


def _describe(error: ValidationError, given: dict[str, Any]) -> str:
    """Names where the first bad value came from, but never quotes it: it may hold a password."""
    first = error.errors()[0]
    sentence = first["msg"].removeprefix("Value error, ")
    if not first["loc"]:
        return sentence
    name = str(first["loc"][0])
    source = flag_of(name) if name in given else ENV_PREFIX + name.upper()
    return f"{source}: {sentence[0].lower()}{sentence[1:]}"
