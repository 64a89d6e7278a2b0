import asyncio

from inarow_service.transports import uploads as uploading
from inarow_service.transports.uploads import Uploads
from tests.servers import PATIENCE

LARGE, HUGE = 1 << 20, 2 << 20


def begin(uploads, count):
    """The turns of the calls that have to wait, by their number."""
    turns = {call: uploads.begin("peer", call) for call in range(count)}
    return {call: turn for call, turn in turns.items() if turn is not None}


def let_in(turns):
    return [call for call, turn in turns.items() if turn.done() and not turn.cancelled()]


async def test_large_uploads_go_one_at_a_time_and_hold_up_no_other_connection():
    uploads = Uploads()
    turns = begin(uploads, 40)
    assert list(turns) == list(range(16, 40))
    assert uploads.begin("another peer", "call") is None
    for call in range(16):
        uploads.end("peer", call, LARGE)
    assert let_in(turns) == [16]
    uploads.end("peer", 16, 10)
    assert let_in(turns) == list(range(16, 33))


async def test_a_huge_upload_is_followed_by_a_pause_only_if_another_waits():
    uploads = Uploads()
    uploads.begin("peer", "alone")
    uploads.end("peer", "alone", HUGE)
    assert not uploads._connections
    turns = begin(uploads, 17)
    for call in range(16):
        uploads.end("peer", call, LARGE if call < 15 else HUGE)
    assert let_in(turns) == []
    await asyncio.wait_for(turns[16], PATIENCE)
    uploads.end("peer", 16, 10)
    assert not uploads._connections


async def test_calls_that_have_left_keep_no_place():
    uploads = Uploads()
    turns = begin(uploads, 18)
    turns[16].cancel()
    uploads.end("peer", 16, None)
    uploads.end("peer", 0, None)
    assert let_in(turns) == [17]
    for call in (*range(1, 16), 17):
        uploads.end("peer", call, 10)
    assert not uploads._connections


async def test_uploads_that_never_end_are_passed(monkeypatch):
    monkeypatch.setattr(uploading, "_STALL_SECONDS", 0.001)
    turns = begin(Uploads(), 1000)
    assert await asyncio.wait_for(turns[999], PATIENCE) is None
