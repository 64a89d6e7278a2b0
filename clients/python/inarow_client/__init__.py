"""A typed client for an inarow server, blocking or asyncio. The messages are in inarow.v1."""

from inarow_client._client import AsyncClient, Client
from inarow_client._errors import (
    AbortedError,
    DeadlineExceededError,
    FailedPreconditionError,
    InarowError,
    InvalidArgumentError,
    NotFoundError,
    PermissionDeniedError,
    ResourceExhaustedError,
    UnauthenticatedError,
    UnavailableError,
)
from inarow_client._player import AsyncPlayer, Player

__all__ = [
    "AbortedError",
    "AsyncClient",
    "AsyncPlayer",
    "Client",
    "DeadlineExceededError",
    "FailedPreconditionError",
    "InarowError",
    "InvalidArgumentError",
    "NotFoundError",
    "PermissionDeniedError",
    "Player",
    "ResourceExhaustedError",
    "UnauthenticatedError",
    "UnavailableError",
]
