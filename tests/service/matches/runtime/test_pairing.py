import asyncio
from collections import Counter

from inarow.v1 import engine_pb2, game_pb2, match_pb2
from tests.service.matches.players import TIC_TAC_TOE, Player, local_api, refused, timeless, until


async def queued(api, search):
    """Starts a search, and returns its task once it has a place."""
    before = api.metric("inarow_match_waiting_players")
    task = asyncio.create_task(search)
    await until(lambda: api.metric("inarow_match_waiting_players") == before + 1)
    return task


async def cancel(api, task):
    before = api.metric("inarow_match_waiting_players")
    task.cancel()
    await until(lambda: api.metric("inarow_match_waiting_players") == before - 1)


async def test_a_crowd_is_paired_off(api):
    matches = await asyncio.gather(*(Player(api).find() for _ in range(30)))
    assert set(Counter(match.id for match in matches).values()) == {2}
    assert len({(match.id, match.your_side) for match in matches}) == 30
    assert all(match.HasField("turn_deadline") for match in matches)
    assert api.metric("inarow_matches_started_total", kind="random") == 15
    assert api.metric("inarow_match_waiting_players") == 0


async def test_each_set_of_rules_has_its_queue(api):
    torus = await queued(api, Player(api).find(rules={"topology": game_pb2.TOPOLOGY_TORUS}))
    small = await queued(api, Player(api).find(rules=TIC_TAC_TOE))
    same_game = {"width": 3, "height": 3, "line_length": 3, "gravity": False}
    assert (await Player(api).find(rules=same_game)).id == (await small).id
    assert not torus.done()
    await cancel(api, torus)


async def test_cancelling_leaves_the_queue(api):
    await cancel(api, await queued(api, Player(api).find()))
    second = await queued(api, Player(api).find())
    assert (await Player(api).find()).id == (await second).id


async def test_a_retry_gets_the_match(api):
    one, another = Player(api), Player(api)
    found = await asyncio.gather(one.find(request_id="a"), another.find(request_id="b"))
    again = [await one.find(request_id="a"), await another.find(request_id="b")]
    assert list(map(timeless, again)) == list(map(timeless, found))


async def test_a_later_search_replaces_the_earlier_and_never_meets_it(api):
    player = Player(api)
    earlier = await queued(api, player.find(request_id="same"))
    with refused("INVALID_ARGUMENT", "REQUEST_ID_REUSED"):
        await player.find(request_id="same", rules=TIC_TAC_TOE)
    later = asyncio.create_task(player.find(request_id="same"))
    with refused("ABORTED", "SEARCH_REPLACED"):
        await earlier
    assert (await Player(api).find()).id == (await later).id


async def test_the_ai_stands_in_only_where_allowed_and_says_so(store, clock):
    async with local_api(store, ai_stand_in_after=0.05) as api:
        patient = await queued(api, Player(api).find(rules=TIC_TAC_TOE))
        player = Player(api)
        waiting = await queued(api, player.find(allow_ai=True))
        await clock.run(api, 50)
        match = await waiting
        assert match.create_time.ToMilliseconds() == clock.now
        ai = match.second if match.your_side == game_pb2.SIDE_FIRST else match.first
        assert (ai.occupant, ai.stand_in) == (match_pb2.OCCUPANT_AI, True)
        assert ai.ai_level == engine_pb2.AI_LEVEL_NORMAL
        assert not match.rated and not match.HasField("move_time")
        await player.wait_for(lambda match: match.state.to_move == match.your_side)
        assert not patient.done()
        await cancel(api, patient)


async def test_the_ai_does_not_stand_in_early(store, clock):
    async with local_api(store, ai_stand_in_after=0.05) as api:
        waiting = await queued(api, Player(api).find(allow_ai=True))
        await clock.run(api, 49)
        await asyncio.sleep(0.1)  # the lobby looks again, with the clock still
        assert (await Player(api).find()).id == (await waiting).id


async def test_a_person_comes_before_the_stand_in(store):
    async with local_api(store, ai_stand_in_after=0) as api:
        person = await queued(api, Player(api).find())
        assert (await Player(api).find(allow_ai=True)).id == (await person).id


async def test_a_full_lobby_admits_only_those_who_empty_it(store):
    async with local_api(store, max_waiting_players=1) as api:
        waiting = await queued(api, Player(api).find())
        with refused("RESOURCE_EXHAUSTED", "TOO_MANY_WAITING"):
            await Player(api).find(rules=TIC_TAC_TOE)
        assert (await Player(api).find()).id == (await waiting).id


async def test_shutting_down_ends_waits_and_empties_the_queue(store):
    async with local_api(store) as api:
        waiting = await queued(api, Player(api).find())
        api.service.begin_shutdown()
        with refused("UNAVAILABLE", "SHUTTING_DOWN"):
            await waiting
    async with local_api(store) as api:
        await cancel(api, await queued(api, Player(api).find()))
