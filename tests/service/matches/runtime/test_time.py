"""What happens while nobody calls."""

import asyncio
import time

from inarow.v1 import game_pb2, match_pb2
from inarow_service.matches.settings import MatchSettings
from inarow_service.matches.store import database
from tests.service.matches.players import (
    Player,
    friends,
    local_api,
    next_change,
    refused,
    until,
)


def is_over(match):
    return match.status >= match_pb2.MATCH_STATUS_FINISHED


async def test_the_clock_gives_30_seconds_from_when_both_are_seated(store):
    async with local_api(store, move_time=MatchSettings().move_time) as api:
        invite = await Player(api).create()
        await asyncio.sleep(0.05)
        started = await Player(api).join(invite.invite_code)
    assert started.move_time.ToSeconds() == 30
    began = started.turn_deadline.ToMilliseconds() - 30_000
    assert invite.server_time.ToMilliseconds() < began <= started.server_time.ToMilliseconds()


async def test_a_clock_runs_out_with_no_call_or_watcher(store):
    async with local_api(store, move_time=0.1) as api:
        first, _ = await friends(api)
        await until(lambda: api.metric("inarow_matches_ended_total", reason="time") == 1)
        lost = await first.look()
        assert lost.outcome == game_pb2.OUTCOME_SECOND_WINS
        assert (lost.end_reason, lost.version) == (match_pb2.END_REASON_TIME, 3)
        with refused("FAILED_PRECONDITION", "ILLEGAL_REASON_GAME_OVER"):
            await first.move(4)


async def test_a_late_move_loses_even_before_the_timekeeper_looks(store):
    async with local_api(store, move_time=0.05) as api:
        first, _ = await friends(api)
        time.sleep(0.1)  # noqa: ASYNC251 - holds the timekeeper up too
        with refused("FAILED_PRECONDITION", "ILLEGAL_REASON_GAME_OVER"):
            await first.move(4, ply=0)
        assert (await first.look()).end_reason == match_pb2.END_REASON_TIME


async def test_a_deadline_that_passes_with_no_server_up_is_renewed(store):
    async with local_api(store, move_time=1) as api:
        first, _ = await friends(api)
    await asyncio.sleep(1.1)
    async with local_api(store) as first.api, first.watch(after_version=1) as stream:
        started, renewed, lost = [await next_change(stream) for _ in range(3)]
    assert renewed.status == match_pb2.MATCH_STATUS_PLAYING
    assert renewed.turn_deadline.ToMilliseconds() > started.turn_deadline.ToMilliseconds() + 1000
    assert lost.end_reason == match_pb2.END_REASON_TIME


async def test_a_suspended_server_counts_as_down(store, monkeypatch):
    monkeypatch.setattr(database, "LONGEST_SILENCE_MS", 200)
    async with local_api(store, move_time=0.2) as api:
        first, _ = await friends(api)
        time.sleep(0.3)  # noqa: ASYNC251 - the whole process stands still
        async with first.watch(after_version=2) as stream:
            assert (await next_change(stream)).status == match_pb2.MATCH_STATUS_PLAYING


async def test_an_unused_invite_expires(store):
    async with local_api(store, invite_expiry=0.1) as api:
        host = Player(api)
        code = (await host.create()).invite_code
        expired = await host.wait_for(is_over)
        assert expired.status == match_pb2.MATCH_STATUS_ABANDONED
        assert (expired.outcome, expired.invite_code) == (game_pb2.OUTCOME_UNSPECIFIED, "")
        with refused("FAILED_PRECONDITION", "INVITE_EXPIRED"):
            await Player(api).join(code)


async def test_an_idle_game_with_the_ai_is_abandoned(store):
    async with local_api(store, abandon_after=0.1) as api:
        player = Player(api)
        assert not (await player.create(ai={})).HasField("turn_deadline")
        assert (await player.wait_for(is_over)).status == match_pb2.MATCH_STATUS_ABANDONED


async def test_retention_deletes_only_what_is_past_it(store):
    async with local_api(store, keep_finished=0.1) as api:
        finished, withdrawn, playing = Player(api), Player(api), Player(api)
        await playing.create(ai={})
        await withdrawn.create()
        await withdrawn.act("Resign")
        await finished.create(ai={})
        async with finished.watch() as stream:
            await next_change(stream)
            await finished.act("Resign")
            with refused("NOT_FOUND", "MATCH_NOT_FOUND"):
                while True:
                    await next_change(stream)
        with refused("NOT_FOUND", "MATCH_NOT_FOUND"):
            await finished.act("Rematch")
        assert (await withdrawn.look()).status == match_pb2.MATCH_STATUS_ABANDONED
        assert (await playing.look()).status == match_pb2.MATCH_STATUS_PLAYING
        await until(lambda: api.metric("inarow_matches_open") == 1)
