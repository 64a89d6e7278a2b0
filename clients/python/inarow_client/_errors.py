"""What a failed call raises: one class for each status code that a caller can act on."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, cast

import grpc
from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2


class InarowError(Exception):
    """A call failed. str() is a sentence for people; programs test the class or `reason`.

    Attributes:
        code: The gRPC status code.
        reason: The server's stable reason, or "" if the failure did not come from the server.
        metadata: The details that go with the reason, such as the field at fault.
        retry_after: The seconds that a busy server asks the caller to wait.
    """

    def __init__(
        self,
        message: str,
        code: grpc.StatusCode = grpc.StatusCode.UNKNOWN,
        reason: str = "",
        metadata: Mapping[str, str] | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.reason = reason
        self.metadata = dict(metadata or {})
        self.retry_after = retry_after


class InvalidArgumentError(InarowError):
    """The request is wrong, and will be wrong every time."""


class FailedPreconditionError(InarowError):
    """The state of the game or match rules the request out."""


class NotFoundError(InarowError):
    """There is no such match or invitation."""


class AbortedError(InarowError):
    """The match has moved on since the state that the request was based on."""


class UnauthenticatedError(InarowError):
    """The bearer token or ID token is missing or wrong."""


class PermissionDeniedError(InarowError):
    """The seat token belongs to no seat of the match."""


class ResourceExhaustedError(InarowError):
    """The server stayed busy through every retry, or a message is too large."""


class UnavailableError(InarowError):
    """The server stayed out of reach through every retry."""


class DeadlineExceededError(InarowError):
    """The call's timeout passed."""


_CLASSES: dict[grpc.StatusCode, type[InarowError]] = {
    grpc.StatusCode.INVALID_ARGUMENT: InvalidArgumentError,
    grpc.StatusCode.FAILED_PRECONDITION: FailedPreconditionError,
    grpc.StatusCode.NOT_FOUND: NotFoundError,
    grpc.StatusCode.ABORTED: AbortedError,
    grpc.StatusCode.UNAUTHENTICATED: UnauthenticatedError,
    grpc.StatusCode.PERMISSION_DENIED: PermissionDeniedError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: ResourceExhaustedError,
    grpc.StatusCode.UNAVAILABLE: UnavailableError,
    grpc.StatusCode.DEADLINE_EXCEEDED: DeadlineExceededError,
}


@contextmanager
def typed_errors() -> Iterator[None]:
    """Turns gRPC's errors, blocking or asyncio, into InarowError."""
    try:
        yield
    except grpc.RpcError as error:
        raise _from_call(cast(grpc.Call, error)) from error


def _from_call(call: grpc.Call) -> InarowError:
    info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
    trailers: dict[str, Any] = dict(iter(call.trailing_metadata() or ()))
    try:
        status = status_pb2.Status.FromString(trailers.get("grpc-status-details-bin", b""))
        for detail in status.details:
            detail.Unpack(info)
            detail.Unpack(retry)
    except DecodeError:
        pass  # Details that a proxy mangled must not hide the code and the message.
    delay = retry.retry_delay.ToNanoseconds() / 1e9 if retry.HasField("retry_delay") else None
    kind = _CLASSES.get(call.code(), InarowError)
    return kind(call.details() or call.code().name, call.code(), info.reason, info.metadata, delay)
