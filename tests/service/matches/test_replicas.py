"""Real servers that share one PostgreSQL, and nothing else."""

import asyncio
import json
from collections import Counter
from contextlib import AsyncExitStack, suppress
from datetime import timedelta

import pytest

from inarow.v1 import engine_pb2, engine_pb2_grpc, match_pb2
from inarow_service.api.errors import ServiceError
from tests.servers import running_server
from tests.service.matches.players import (
    PATIENCE,
    Player,
    friends,
    grpc_api,
    next_change,
    play,
    refused,
    seat_friends,
    until,
)
from tests.service.matches.test_servers import LIGHT

pytestmark = pytest.mark.external


@pytest.fixture
async def start_replica(postgres):
    url = postgres.new_database()
    servers = []
    async with AsyncExitStack() as stack:

        async def start():
            server = stack.enter_context(running_server(*LIGHT, env={"INAROW_STORE": url}))
            servers.append(server)
            api = await stack.enter_async_context(grpc_api(server))
            api.server = server
            return api

        yield start
    for line in (line for server in servers for line in server.log_lines):
        assert "s3cret" not in line
        assert json.loads(line)["level"] != "error", line


@pytest.fixture
async def replicas(start_replica):
    return await start_replica(), await start_replica()


async def test_racing_moves_have_one_winner_and_both_replicas_show_it(replicas):
    for _ in range(5):
        players = await seat_friends(*map(Player, replicas))
        async with players[0].watch() as here, players[1].watch() as there:
            for stream in (here, there):
                await next_change(stream)
            for ply in range(6):
                request = {"match_id": players[0].match.id, "seat_token": players[ply % 2].token}
                answers = await asyncio.gather(
                    *(
                        replicas[column % 2].call(
                            "SubmitMove",
                            **request,
                            request_id=f"{ply}/{column}",
                            move={"column": column},
                            ply=ply,
                        )
                        for column in (1, 2, 3, 4)
                    ),
                    return_exceptions=True,
                )
                [winner] = [each.match for each in answers if not isinstance(each, ServiceError)]
                losers = [each.reason for each in answers if isinstance(each, ServiceError)]
                assert losers == ["STALE_POSITION"] * 3
                for stream in (here, there):
                    assert (await next_change(stream)).state == winner.state


async def test_nobody_is_paired_twice(replicas):
    matches = await asyncio.gather(*(Player(replicas[n % 2]).find() for n in range(100)))
    assert set(Counter(match.id for match in matches).values()) == {2}
    assert len({(match.id, match.your_side) for match in matches}) == 100
    started = [api.server.metric("inarow_matches_started_total") for api in replicas]
    assert sum(started) == 50

    lone_pair = await asyncio.gather(*(Player(api).find() for api in replicas))
    assert lone_pair[0].id == lone_pair[1].id


async def test_play_goes_on_when_a_replica_dies(replicas):
    doomed, survivor = replicas
    first, second = await seat_friends(Player(doomed), Player(survivor))
    await play(first, second, "1212")
    solitary = Player(doomed)
    await solitary.create(rules={"width": 9, "height": 9}, ai={})
    await solitary.move(5)
    timed, _ = await friends(doomed, invite={"move_time": timedelta(seconds=1)})
    doomed.server.process.kill()

    for player in (first, second, solitary, timed):
        player.api = survivor
    async with first.watch(after_version=5) as stream:
        assert (await play(first, second, "121")).end_reason == match_pb2.END_REASON_LINE
        assert [(await next_change(stream)).state.ply for _ in range(4)] == [4, 5, 6, 7]
    # The survivor takes over the AI's turn, and a clock that it never saw started.
    assert (await solitary.wait_for(lambda match: match.state.ply == 2)).version == 3
    lost = await timed.wait_for(lambda match: match.end_reason)
    assert (lost.end_reason, lost.version) == (match_pb2.END_REASON_TIME, 3)


async def store_is(up, api):
    await until(lambda: api.server.metric("inarow_match_store_up") == up)


@pytest.mark.parametrize("outage", ["stopped", "frozen"])
async def test_the_engine_outlives_the_database_and_matches_recover(
    postgres, start_replica, outage
):
    api = await start_replica()
    first, second = await friends(api)
    await first.move(4)
    timed, _ = await friends(api, invite={"move_time": timedelta(seconds=4)})
    async with first.watch() as stream:
        await next_change(stream)
        with getattr(postgres, outage)():
            with refused("UNAVAILABLE", "STORE_UNAVAILABLE"):
                await second.move(5, ply=1, request_id="again")
            with refused("UNAVAILABLE", "STORE_UNAVAILABLE"):
                await next_change(stream)
            await store_is(0, api)
            engine = engine_pb2_grpc.EngineServiceStub(api.channel)
            best = await engine.BestMove(engine_pb2.BestMoveRequest(depth=2), timeout=PATIENCE)
            assert best.state.ply == 1
            if outage == "stopped":
                await asyncio.sleep(4)

    async with asyncio.timeout(PATIENCE):
        while second.match.state.ply < 2:
            await store_is(1, api)
            with suppress(ServiceError):
                await second.move(5, ply=1, request_id="again")
    assert (await first.look()).state.position.moves == "4,5"
    async with timed.watch(after_version=2) as stream:
        assert (await next_change(stream)).status == match_pb2.MATCH_STATUS_PLAYING


async def test_a_server_may_start_before_its_database(postgres, start_replica):
    with postgres.stopped():
        api = await start_replica()
        with refused("UNAVAILABLE", "STORE_UNAVAILABLE"):
            await Player(api).create()
    await store_is(1, api)
    assert (await Player(api).create()).version == 1
