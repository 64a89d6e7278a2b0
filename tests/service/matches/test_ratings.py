import asyncio

import pytest

from inarow_core import Outcome
from inarow_service.matches.domain.elo import Standing, settle
from tests.service.matches.players import (
    TIC_TAC_TOE,
    Player,
    local_api,
    refused,
    seat_friends,
    until,
)

RATED = {"rated": True}


@pytest.fixture
async def api(store, issuer):
    async with local_api(store, ai_stand_in_after=0, **issuer.flags) as api:
        yield api


@pytest.fixture
def person(api, issuer):
    return lambda name: Player(api, issuer.token(name))


async def standing(player, **fields):
    rating = await player.api.call("GetRating", id_token=player.id_token, **fields)
    return rating.rating, rating.wins, rating.draws, rating.losses


@pytest.mark.parametrize(
    ("first", "second", "outcome", "gain"),
    [
        (1200, 1200, Outcome.FIRST_WINS, 16),
        (1200, 1200, Outcome.DRAW, 0),
        # 400 points ahead, a player is expected to score 10/11.
        (1600, 1200, Outcome.FIRST_WINS, 3),
        (1600, 1200, Outcome.DRAW, -13),
        (1600, 1200, Outcome.SECOND_WINS, -29),
    ],
)
def test_elo(first, second, outcome, gain):
    after = settle(Standing(first), Standing(second), outcome)
    assert [each.rating for each in after] == [first + gain, second - gain]


async def test_a_result_is_rated_once_under_its_rules(api, person):
    first, second = await seat_friends(person("ann"), person("bob"), invite=RATED)
    ends = await asyncio.gather(*(second.act("Resign", request_id="once") for _ in range(4)))
    assert {(end.first.rating_change, end.second.rating_change) for end in ends} == {(16, -16)}

    await first.act("Rematch")
    next_id = (await second.act("Rematch")).next_match_id
    assert await standing(first) == (1216, 1, 0, 0)
    assert await standing(second) == (1184, 0, 0, 1)
    assert await standing(first, rules=TIC_TAC_TOE) == (1200, 0, 0, 0)
    assert (await api.call("GetRating", player_id=ends[0].first.player_id)).rating == 1216

    rematch = await first.look(next_id)
    assert rematch.rated and (rematch.first.rating, rematch.second.rating) == (1184, 1216)
    assert not rematch.first.HasField("rating_change")
    await second.look(next_id)
    await first.act("OfferDraw")
    await second.act("OfferDraw")
    assert await standing(first) == (1215, 1, 1, 0)


async def test_results_that_land_together_all_count(person):
    pairs = [(person("ann"), person("bob")) for _ in range(12)]
    for ann, bob in pairs:
        await seat_friends(ann, bob, invite=RATED)
    ends = await asyncio.gather(*(bob.act("Resign") for _, bob in pairs))
    expected = Standing(), Standing()
    for _ in pairs:
        expected = settle(*expected, Outcome.FIRST_WINS)
    assert (await standing(ann), await standing(bob)) == expected
    assert sum(abs(end.first.rating_change) for end in ends) == expected[0].rating - 1200


async def test_a_loss_on_time_is_rated(store, issuer):
    async with local_api(store, move_time=0.05, **issuer.flags) as api:
        people = (Player(api, issuer.token(name)) for name in ("ann", "bob"))
        first, _ = await seat_friends(*people, invite=RATED)
        await first.wait_for(lambda match: match.end_reason)
        assert await standing(first) == (1184, 0, 0, 1)


async def test_only_rated_games_between_people_count(person):
    ann = person("ann")
    await seat_friends(ann, person("bob"))
    assert not (await ann.act("Resign")).first.HasField("rating")
    await ann.create(invite=RATED)
    await ann.act("Resign")
    assert not (await ann.find(rated=True, allow_ai=True)).rated
    await ann.act("Resign")
    assert await standing(ann) == (1200, 0, 0, 0)


async def test_a_rated_match_needs_two_different_people(api, person):
    code = (await person("ann").create(invite=RATED)).invite_code
    for status, reason, call in (
        ("UNAUTHENTICATED", "ID_TOKEN_REQUIRED", Player(api).create(invite=RATED)),
        ("UNAUTHENTICATED", "ID_TOKEN_REQUIRED", Player(api).find(rated=True)),
        ("UNAUTHENTICATED", "ID_TOKEN_REQUIRED", Player(api).join(code)),
        ("UNAUTHENTICATED", "ID_TOKEN_INVALID", Player(api, "forged").join(code)),
        ("FAILED_PRECONDITION", "SAME_PLAYER", person("ann").join(code)),
    ):
        with refused(status, reason):
            await call
    assert (await person("bob").join(code)).version == 2


async def test_the_rated_queue_stands_apart_and_pairs_nobody_with_themselves(api, person):
    searches = [person("ann").find(rated=True), person("ann").find(rated=True), Player(api).find()]
    tasks = list(map(asyncio.create_task, searches))
    await until(lambda: api.metric("inarow_match_waiting_players") == 3)
    rated = [await person(name).find(rated=True) for name in ("bob", "cy")]
    unrated = await Player(api).find()
    found = await asyncio.gather(*tasks)
    assert {match.id for match in rated} == {match.id for match in found[:2]}
    assert all(match.rated and match.first.rating == match.second.rating == 1200 for match in rated)
    assert unrated.id == found[2].id and not unrated.rated
