"""A server that is away, is busy or wants a token."""

import json
import urllib.request
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.servers import running_server

pytestmark = pytest.mark.external


def test_a_move_made_while_the_server_is_away_is_played_when_it_returns(visit):
    with running_server() as first:
        you = visit("opponent=none&moves=44", at=first)
        you.settle()
    you.cell("5").click()
    expect(you.trouble).to_contain_text("The server is away")
    you.expect_moves("4 4")
    with running_server("--web-address", first.web_url.removeprefix("http://")):
        you.expect_moves("4 4 5")
        expect(you.trouble).to_be_hidden()


def long_analysis(server):
    """Holds a worker until it is closed."""
    rules = {"width": 19, "height": 19, "lineLength": 7}
    request = json.dumps({"position": {"rules": rules}, "timeLimit": "600s"}).encode()
    call = urllib.request.Request(
        f"{server.web_url}/inarow.v1.EngineService/Analyze",
        data=b"\0" + len(request).to_bytes(4) + request,
        headers={"Content-Type": "application/connect+json"},
    )
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(call)


def test_a_busy_server_is_asked_again_until_it_has_room(visit):
    flags = ("--workers", 1, "--max-queue", 0, "--max-time-limit", 600)
    with running_server(*flags) as small, ExitStack() as crowd:
        you = visit("width=12&height=12&opponent=perfect", at=small)
        you.settle()
        crowd.enter_context(long_analysis(small))
        while not small.metric("inarow_workers_busy"):
            you.page.wait_for_timeout(50)
        you.play("6")
        expect(you.trouble).to_contain_text("The server is busy")
        crowd.close()
        expect(you.moves).to_have_count(2)
        expect(you.trouble).to_be_hidden()


def test_a_server_that_wants_a_token_asks_for_it_once(visit, tmp_path):
    token = "a-token-for-the-playground-test"
    (tmp_path / "tokens").write_text(token)
    with running_server("--token-file", tmp_path / "tokens") as locked:
        you = visit("game=tic-tac-toe&moves=b2", at=locked)
        you.page.get_by_label("This server wants a bearer token.").fill("wrong")
        you.button("Connect").click()
        you.page.get_by_label("The server refused that token.").fill(token)
        you.button("Connect").click()
        you.expect_moves("b2")

        you.page.reload()
        you.button("Hints").click()
        you.expect_cell("a1", "empty, draw")
        expect(you.page.locator("#command")).to_contain_text("Bearer $TOKEN")
        assert token not in you.page.content() + you.page.url


def test_a_server_without_a_store_says_how_to_turn_matches_on(visit):
    you = visit()
    expect(you.page.get_by_text("This server hosts no matches")).to_be_visible()
    expect(you.button("Invite a friend")).to_be_hidden()
