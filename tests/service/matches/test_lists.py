"""A player's history and the leaderboard, page by page."""

import asyncio
import random

import pytest

from inarow.v1 import game_pb2
from tests.service.matches.players import TIC_TAC_TOE, Player, local_api, refused, seat_friends


@pytest.fixture
async def api(store, issuer):
    async with local_api(store, **issuer.flags) as api:
        yield api


async def pages(api, method, **fields):
    found = [await api.call(method, **fields)]
    while token := found[-1].next_page_token:
        found.append(await api.call(method, page_token=token, **fields))
    return found


async def history(api, **fields):
    return [list(page.matches) for page in await pages(api, "ListMatches", **fields)]


async def test_a_history_is_newest_first_and_skips_nothing_made_in_one_millisecond(clock, api):
    you, made = Player(api), []
    for count in (3, 1, 2):
        clock.jump(1)
        made[:0] = sorted([(await you.create()).id for _ in range(count)], reverse=True)
    await Player(api).create()
    first_page = await api.call("ListMatches", seat_token=you.token, page_size=2)
    found = await history(api, seat_token=you.token, page_size=2)
    assert [[match.id for match in page] for page in found] == [made[:2], made[2:4], made[4:]]
    assert all(match.invite_code and match.your_side for page in found for match in page)

    clock.jump(1)
    await you.create()
    second_page = await api.call(
        "ListMatches", seat_token=you.token, page_size=3, page_token=first_page.next_page_token
    )
    assert [match.id for match in second_page.matches] == made[2:5]


async def test_a_signed_in_history_has_every_seat_token_and_every_way_in(clock, api, issuer):
    def ann():
        clock.jump(1)
        return Player(api, issuer.token("ann"))

    made = [await ann().create(ai={})]
    host = Player(api)
    made.append(await ann().join((await host.create()).invite_code))
    paired, rival = ann(), Player(api)
    made.append((await asyncio.gather(paired.find(), rival.find()))[0])
    await paired.act("Resign")
    await rival.act("Rematch")
    clock.jump(1)
    made.append(await paired.look((await paired.act("Rematch")).next_match_id))

    [found] = await history(api, id_token=issuer.token("ann"))
    assert [(it.id, it.your_side) for it in found] == [(it.id, it.your_side) for it in made[::-1]]
    assert found[1].outcome != game_pb2.OUTCOME_ONGOING
    assert await history(api, id_token=issuer.token("bob")) == [[]]
    # A seat token with the very text that a player id is the hash of.
    assert await history(api, seat_token=f"{issuer.url} ann") == [[]]


async def test_a_page_has_at_most_100_and_its_token_fits_only_its_own_list(api):
    you = Player(api)
    await asyncio.gather(*(you.create() for _ in range(101)))
    sizes = {0: 20, 1000: 100}
    for asked, size in sizes.items():
        page = await api.call("ListMatches", seat_token=you.token, page_size=asked)
        assert len(page.matches) == size
    token = page.next_page_token
    for method, fields in (
        ("ListMatches", {"seat_token": Player(api).token, "page_token": token}),
        ("ListMatches", {"seat_token": you.token, "page_token": token[:-4]}),
        ("ListMatches", {"seat_token": you.token, "page_token": "é" * 9999}),
        ("ListLeaderboard", {"page_token": token}),
    ):
        with refused("INVALID_ARGUMENT", "BAD_PAGE_TOKEN"):
            await api.call(method, **fields)
    with refused("INVALID_ARGUMENT", "BAD_PAGE_SIZE"):
        await api.call("ListLeaderboard", page_size=-1)
    with refused("INVALID_ARGUMENT", "BAD_SEAT_TOKEN"):
        await api.call("ListMatches")


async def test_the_leaderboard_agrees_with_each_rating_after_games_that_end_at_once(api, issuer):
    names, seeded = [f"player {number}" for number in range(9)], random.Random(1)
    tokens = {name: issuer.token(name) for name in names}

    async def rated_game(host_name, guest_name):
        host, guest = Player(api, tokens[host_name]), Player(api, tokens[guest_name])
        invite = await host.create(invite={"rated": True}, display_name=host_name)
        await guest.join(invite.invite_code, display_name=guest_name)
        await guest.act("Resign")

    # The last four play once, so that two pairs of them are level.
    pairs = [names[5:7], names[7:], *(seeded.sample(names[:5], 2) for _ in range(20))]
    await asyncio.gather(*(rated_game(*pair) for pair in pairs))

    standings = {name: await api.call("GetRating", id_token=tokens[name]) for name in names}
    ranks = {
        name: 1 + sum(other.rating > own.rating for other in standings.values())
        for name, own in standings.items()
    }
    found = await pages(api, "ListLeaderboard", page_size=2, id_token=tokens["player 6"])
    entries = [entry for page in found for entry in page.entries]
    assert [entry.rank for entry in entries] == sorted(ranks.values())
    assert {entry.display_name: entry.rank for entry in entries} == ranks
    assert ranks["player 5"] == ranks["player 7"]
    for entry in entries:
        own = standings[entry.display_name]
        for field in ("player_id", "rating", "wins", "draws", "losses"):
            assert getattr(entry, field) == getattr(own, field)
    own_entry = next(entry for entry in entries if entry.display_name == "player 6")
    assert [page.own_entry for page in found] == [own_entry] * 5


async def test_only_a_rated_result_under_the_rules_makes_an_entry(api, issuer):
    ann, bob = (Player(api, issuer.token(name)) for name in ("ann", "bob"))
    for fields in ({}, {"rules": TIC_TAC_TOE, "invite": {"rated": True}}):
        await seat_friends(ann, bob, **fields)
        await ann.act("Resign")
    await seat_friends(ann, bob, invite={"rated": True})
    board = await api.call("ListLeaderboard", id_token=ann.id_token)
    assert not board.entries and not board.HasField("own_entry")
    board = await api.call("ListLeaderboard", rules=TIC_TAC_TOE, id_token=ann.id_token)
    assert (len(board.entries), board.own_entry.rank, board.own_entry.rating) == (2, 2, 1184)
