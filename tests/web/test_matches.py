"""Hosted matches between two browsers."""

import re

import pytest
from playwright.sync_api import expect

from tests.servers import running_server

pytestmark = pytest.mark.external

SLOW_CLOCK = ("--move-time", 600)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    store = tmp_path_factory.mktemp("store") / "matches.db"
    with running_server("--store", store, *SLOW_CLOCK, "--ai-stand-in-after", 0.2) as running:
        yield running


def invite(host):
    host.button("Invite a friend").click()
    expect(host.headline).to_have_text("Waiting for a friend")
    return host.page.get_by_label("Invite link").input_value()


def in_turn_order(*players):
    """The colours are drawn at random."""
    for player in players:
        expect(player.page.locator("#first-player")).to_have_text(re.compile("You|Opponent"))
    return sorted(players, key=lambda player: player.headline.text_content() != "Your move")


def friends(visit, **where):
    host = visit("game=tic-tac-toe", **where)
    return in_turn_order(host, visit(invite(host), **where))


def play(player, move):
    expect(player.headline).to_have_text("Your move")
    player.play(move)


def test_two_friends_play_by_link_with_a_reload_in_the_middle_and_then_a_rematch(visit):
    x, o = friends(visit)
    expect(o.headline).to_have_text("Your opponent to move")
    expect(x.page.locator("#first-clock")).to_have_text(re.compile(r"^(10:00|\d:\d\d)$"))
    expect(x.button("Hints")).to_be_disabled()
    play(x, "a1")
    play(o, "a2")
    play(x, "b1")

    o.page.reload()
    o.expect_moves("a1 a2 b1")
    play(o, "b2")
    play(x, "c1")
    expect(x.headline).to_have_text("You win")
    expect(o.headline).to_have_text("Your opponent wins")
    expect(o.button("Review")).to_be_enabled()

    o.button("Rematch").click()
    expect(x.page.locator("#match-note")).to_have_text("Your opponent wants a rematch.")
    x.button("Rematch").click()
    play(o, "b2")
    x.page.reload()
    play(x, "c3")
    o.expect_moves("b2 c3")


def test_a_draw_is_offered_declined_and_agreed(visit):
    x, o = friends(visit)
    x.button("Offer a draw").click()
    o.button("Decline").click()
    expect(x.button("Offer a draw")).to_be_enabled()
    o.button("Offer a draw").click()
    x.button("Accept draw").click()
    for player in (x, o):
        expect(player.headline).to_have_text("Draw")
        expect(player.detail).to_have_text("Both players agreed.")


def test_a_spectator_sees_a_resignation_and_no_seat_token(visit):
    x, o = friends(visit)
    spectator = visit(x.page.url)
    with x.page.expect_request("**/SubmitMove") as sent:
        play(x, "b2")
    assert sent.value.post_data_json["seatToken"] not in x.page.content() + x.page.url
    spectator.expect_moves("b2")
    expect(spectator.button("Resign")).to_be_hidden()
    o.button("Resign").click()
    o.button("Yes, resign").click()
    expect(x.detail).to_have_text("Your opponent resigned.")
    expect(spectator.headline).to_have_text("X wins")
    o.button("Leave").click()
    expect(o.button("Invite a friend")).to_be_visible()


def test_a_closed_tab_gets_its_seat_back(visit):
    x, _ = friends(visit)
    tab = x.page.context.new_page()
    tab.goto(x.page.url)
    expect(tab.locator("#headline")).to_have_text("Your move")


def test_a_withdrawn_invite_says_so(visit):
    host = visit()
    link = invite(host)
    host.button("Withdraw invite").click()
    expect(host.headline).to_have_text("This match is closed")
    expect(visit(link).problem).to_contain_text("This link does not work.")


def test_two_strangers_who_want_the_same_rules_are_paired(visit):
    strangers = [visit("game=tic-tac-toe&topology=torus") for _ in range(2)]
    strangers[0].button("Random opponent").click()
    expect(strangers[0].button("Stop looking")).to_be_visible()
    strangers[1].button("Random opponent").click()
    x, o = in_turn_order(*strangers)
    play(x, "a1")
    o.expect_moves("a1")


def test_the_computer_stands_in_and_says_so(visit):
    you = visit("game=tic-tac-toe&topology=cylinder")
    you.page.get_by_label("Play the computer if nobody comes").check()
    you.button("Random opponent").click()
    expect(you.page.locator("#match-note")).to_contain_text("the computer stands in")
    expect(you.headline).to_have_text("Your move")
    before = you.moves.count()
    you.page.get_by_role("gridcell", name="empty").first.click()
    expect(you.moves).to_have_count(before + 2)
    you.button("Undo").click()
    expect(you.moves).to_have_count(before)


def test_the_clock_runs_out(visit, tmp_path):
    with running_server("--store", tmp_path / "matches.db", "--move-time", 1) as hasty:
        host = visit(at=hasty)
        guest = visit(invite(host), at=hasty)
        for player in (host, guest):
            expect(player.detail).to_contain_text("ran out of time.")
        assert {host.headline.text_content(), guest.headline.text_content()} == {
            "You win",
            "Your opponent wins",
        }


def test_a_match_goes_on_after_the_server_is_killed(visit, tmp_path):
    flags = ("--store", tmp_path / "matches.db", *SLOW_CLOCK)
    with running_server(*flags) as first:
        x, o = friends(visit, at=first)
        play(x, "b2")
        expect(o.headline).to_have_text("Your move")
        first.process.kill()
    expect(x.trouble).to_contain_text("The server is away")
    o.cell("a1").click()
    with running_server(*flags, "--web-address", first.web_url.removeprefix("http://")):
        for player in (x, o):
            player.expect_moves("b2 a1")
            expect(player.trouble).to_be_hidden()
