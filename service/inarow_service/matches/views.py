"""A stored version of a match, and how it is shown to each caller."""

from functools import lru_cache
from typing import NamedTuple

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp

from inarow.v1 import match_pb2
from inarow_core import Level, Side
from inarow_service.api.conversion.states import wire_enum, write_state
from inarow_service.matches.auth.credentials import hash_seat_token, invite_code
from inarow_service.matches.domain.errors import refusal
from inarow_service.matches.domain.record import MatchRecord, Seat, Status


class Viewer(NamedTuple):
    """The holder of a seat token."""

    token: str
    token_hash: str

    @classmethod
    def holding(cls, token: str) -> "Viewer":
        return cls(token, hash_seat_token(token))

    def side_in(self, match: MatchRecord) -> Side:
        side = match.side_of(self.token_hash)
        if side is None:
            raise refusal("WRONG_SEAT_TOKEN", "seat_token: it holds no seat in this match.")
        return side


class Snapshot:
    """What everybody may see is serialized once, however many are watching."""

    __slots__ = ("_public", "record")

    def __init__(self, record: MatchRecord) -> None:
        self.record = record
        self._public: bytes | None = None

    def write(self, message: match_pb2.Match, viewer: Viewer | None, now: int) -> None:
        """Fills an empty message. A spectator is None."""
        record = self.record
        if self._public is None:
            _write_public(message, record)
            self._public = message.SerializeToString()
        else:
            message.MergeFromString(self._public)
        write_time(message.server_time, now)
        if viewer is not None and (side := record.side_of(viewer.token_hash)) is not None:
            message.your_side = wire_enum(side)
            if record.status is Status.WAITING:
                message.invite_code = invite_code(viewer.token, record.id)


def write_time(message: Timestamp | Duration, milliseconds: int) -> None:
    message.seconds = milliseconds // 1000
    message.nanos = milliseconds % 1000 * 1_000_000


def _write_public(message: match_pb2.Match, record: MatchRecord) -> None:
    message.id = record.id
    message.version = record.version
    message.status = wire_enum(record.status)
    message.outcome = wire_enum(record.outcome)
    write_state(message.state, record.position)
    message.first.MergeFromString(_public_seat(record.first))
    message.second.MergeFromString(_public_seat(record.second))
    write_time(message.create_time, record.created_at)
    if record.move_time is not None:
        write_time(message.move_time, record.move_time)
    if record.deadline is not None:
        if record.status is Status.WAITING:
            write_time(message.invite_deadline, record.deadline)
        elif record.status is Status.PLAYING and record.move_time is not None:
            write_time(message.turn_deadline, record.deadline)
    if record.rated:
        message.rated = True
    if record.draw_offered_by is not None:
        message.draw_offered_by = wire_enum(record.draw_offered_by)
    if record.undo_count:
        message.undo_count = record.undo_count
    if record.end_reason is not None:
        message.end_reason = wire_enum(record.end_reason)
    if record.next_match_id is not None:
        message.next_match_id = record.next_match_id


def _public_seat(seat: Seat) -> bytes:
    # Without its token hash, one anonymous seat is like another, and the cache nearly always hits.
    return _serialize_seat(seat.token_hash is not None, *seat[1:])


@lru_cache(maxsize=4096)
def _serialize_seat(
    held: bool,
    player_id: str | None,
    ai_level: Level | None,
    stand_in: bool,
    rating: int | None,
    rating_change: int | None,
    draw_offers: int,
    wants_rematch: bool,
) -> bytes:
    if ai_level is not None:
        occupant = match_pb2.OCCUPANT_AI
    else:
        occupant = match_pb2.OCCUPANT_PERSON if held else match_pb2.OCCUPANT_NOBODY
    return match_pb2.Seat(
        occupant=occupant,
        ai_level=wire_enum(ai_level),
        stand_in=stand_in,
        player_id=player_id or "",
        rating=rating,
        rating_change=rating_change,
        draw_offers_made=draw_offers,
        wants_rematch=wants_rematch,
    ).SerializeToString()
