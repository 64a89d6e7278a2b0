"""Every reason for which a well-formed match call fails, with its status code."""

from grpc import StatusCode

from inarow_core import IllegalReason
from inarow_service.api.errors import ServiceError

_REASONS = {
    StatusCode.NOT_FOUND: ("INVITE_NOT_FOUND", "MATCH_NOT_FOUND"),
    StatusCode.PERMISSION_DENIED: ("WRONG_SEAT_TOKEN",),
    StatusCode.UNAUTHENTICATED: ("ID_TOKEN_INVALID", "ID_TOKEN_REQUIRED"),
    StatusCode.ABORTED: ("SEARCH_REPLACED", "STALE_POSITION"),
    StatusCode.OUT_OF_RANGE: ("VERSION_AHEAD",),
    StatusCode.FAILED_PRECONDITION: (
        "DRAW_NEEDS_PERSON",
        "DRAW_OFFER_LIMIT",
        "DRAW_OFFER_STANDING",
        "INVITE_EXPIRED",
        "INVITE_USED",
        "MATCH_NOT_FINISHED",
        "MATCH_NOT_STARTED",
        "MATCH_OVER",
        "NO_DRAW_OFFER",
        "NOTHING_TO_UNDO",
        "SAME_PLAYER",
        "SIGN_IN_DISABLED",
        "UNDO_LIMIT",
        "UNDO_NEEDS_AI",
        *(f"ILLEGAL_REASON_{reason.name}" for reason in IllegalReason),
    ),
    StatusCode.RESOURCE_EXHAUSTED: ("TOO_MANY_MATCHES", "TOO_MANY_WAITING", "TOO_MANY_WATCHERS"),
    StatusCode.UNAVAILABLE: ("ISSUER_UNAVAILABLE", "STORE_UNAVAILABLE"),
}
_CODES = {reason: code for code, reasons in _REASONS.items() for reason in reasons}
_RETRY_AFTER = {StatusCode.RESOURCE_EXHAUSTED: 1.0}


def refusal(reason: str, message: str) -> ServiceError:
    code = _CODES[reason]
    return ServiceError(code, reason, message, retry_after=_RETRY_AFTER.get(code))


def match_not_found() -> ServiceError:
    return refusal("MATCH_NOT_FOUND", "match_id: no such match; it may be past its retention.")
