"""Hosted matches. Importing this package is cheap: a server without --store loads no more.

A call goes from `service`, which checks and converts it, to `keeper`, which runs one step of the
pure rules in `machine` and commits the result to `store`. `timekeeper` and `ai_player` make their
changes the same way, and `watching` passes every change on. The database is the only truth:
whatever a process holds in memory can be lost or stale without harm.
"""

from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prometheus_client import CollectorRegistry

    from inarow_service.matches.runtime.ai_player import MoveChooser
    from inarow_service.matches.service import MatchService
    from inarow_service.matches.settings import MatchSettings


class StartupError(Exception):
    """The settings name a store or an issuer that cannot be used. It never quotes a password."""


def open_match_service(
    settings: "MatchSettings", engine: "MoveChooser", registry: "CollectorRegistry"
) -> AbstractAsyncContextManager["MatchService"]:
    """Opens the store and runs the clocks and the AI for as long as the context lasts."""
    from inarow_service.matches.assembly import assemble

    return assemble(settings, engine, registry)
