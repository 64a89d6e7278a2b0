"""What answers for MatchService on a server with no store."""

from collections.abc import Callable
from typing import NoReturn

from google.protobuf.message import Message
from grpc import StatusCode

from inarow_service.api.call import Call
from inarow_service.api.errors import ServiceError


class MatchesDisabled:
    """Has every method, and refuses each call."""

    def __getattr__(self, name: str) -> Callable[[Message, Call], NoReturn]:
        return _refuse


def _refuse(request: Message, call: Call) -> NoReturn:
    raise ServiceError(
        StatusCode.UNIMPLEMENTED,
        "MATCHES_DISABLED",
        "This server hosts no matches. To turn them on, start it with --store, as in"
        " `inarow serve --store matches.db`.",
    )
