"""Playing on one device, by mouse, keyboard and touch."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.playground import PHONE

pytestmark = pytest.mark.external

TWO_PLAYERS = "game=tic-tac-toe&opponent=none"


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_game_on_the_klein_bottle_is_won_across_the_mirrored_edge(visit):
    you = visit(reduced_motion="no-preference")
    you.settle()
    for choice in ("Klein bottle", "Two players"):
        you.choose(choice)
        you.settle()
    you.page.get_by_text("Size and line").click()
    you.page.get_by_label("Stones fall").uncheck()
    expect(you.page.locator("#top-bottom")).to_have_text("Top meets bottom, mirrored")

    # Up column b, over the top edge, and on up column f, its mirror image.
    you.play("b5 d1 b6 d2 f1 d3 f2")

    expect(you.headline).to_have_text("Red wins")
    expect(you.detail).to_have_text("Four in a row, across the mirrored edge.")
    for cell in ("b5", "b6", "f1", "f2"):
        you.expect_cell(cell, "Red, in the line")
    # One straight stroke, four cells long, that runs on into the copy below or above.
    stroke = you.page.locator(".strike")
    ends = [stroke.get_attribute(name) for name in ("x1", "y1", "x2", "y2")]
    assert sorted([ends[:2], ends[2:]]) in (
        [["550", "450"], ["550", "750"]],
        [["150", "-150"], ["150", "150"]],
    )


@pytest.mark.parametrize(
    ("topology", "right_of_c1", "above_a3"),
    [
        ("plane", None, None),
        ("cylinder", "a1", None),
        ("mobius", "a3", None),
        ("torus", "a1", "a1"),
        ("klein", "a1", "c1"),
        ("projective", "a3", "c1"),
    ],
)
def test_a_click_on_a_copy_plays_the_cell_under_it(visit, topology, right_of_c1, above_a3):
    you = visit(f"{TWO_PLAYERS}&topology={topology}")
    for cell, (right, up), wanted in (("c1", (1, 0), right_of_c1), ("a3", (0, 1), above_a3)):
        you.settle()
        x, y = middle(you.cell(cell))
        step = 0.7 * you.cell(cell).bounding_box()["width"]
        you.page.mouse.click(x + right * step, y - up * step)
        you.settle()
        you.expect_moves(wanted or "")
        if wanted:
            you.button("Undo").click()
            you.expect_moves("")


def test_the_keyboard_plays_and_crosses_glued_edges(visit):
    you = visit(f"{TWO_PLAYERS}&topology=klein")
    you.settle()
    keys = you.page.keyboard
    keys.press("Tab")
    expect(you.cell("b2")).to_be_focused()
    for key in ("ArrowLeft", "ArrowUp", "Enter"):
        keys.press(key)
    you.expect_moves("a3")
    keys.press("ArrowUp")
    expect(you.cell("c1")).to_be_focused()
    keys.press("Space")
    you.expect_moves("a3 c1")
    expect(you.page.locator("#announcer")).to_have_text("O played c1. X to move.")
    keys.press("u")
    you.expect_moves("a3")
    expect(you.cell("c1")).to_be_focused()


def test_a_digit_drops_a_stone_and_the_computer_replies(visit):
    you = visit()
    you.settle()
    you.page.keyboard.press("Tab")
    you.page.keyboard.press("3")
    you.expect_cell("column 3, row 1", "Red")
    expect(you.moves).to_have_count(2)
    expect(you.headline).to_have_text("Your move")
    you.button("Undo").click()
    you.expect_moves("")
    expect(you.button("Undo")).to_be_disabled()


def test_an_illegal_move_gets_the_referees_words_and_changes_nothing(visit):
    you = visit(f"{TWO_PLAYERS}&moves=b2")
    with you.page.expect_response("**/ValidateMove") as answer:
        you.cell("b2").click()
    expect(you.detail).to_have_text(answer.value.json()["message"])
    expect(you.headline).to_have_text("O to move")
    you.expect_moves("b2")


@pytest.mark.parametrize(
    ("link", "headline", "detail"),
    [
        ("goal=misere", "X to move", "Three in a row loses."),
        ("goal=misere&moves=a1,a2,b1,b2,c1", "O wins", "X made three in a row."),
        ("goal=notakto&moves=a1,b1,c1", "Player 2 wins", "Player 1 made three in a row."),
        ("moves=b2,a1,c1,a3,a2,c2,b3,b1,c3", "Draw", "The board is full."),
    ],
)
def test_each_goal_has_its_own_words(visit, link, headline, detail):
    you = visit(f"{TWO_PLAYERS}&{link}")
    expect(you.headline).to_have_text(headline)
    expect(you.detail).to_have_text(detail)


def test_the_computer_takes_the_side_that_the_player_leaves(visit):
    you = visit("game=tic-tac-toe&depth=2&moves=a1,a2,b1,b2")
    expect(you.headline).to_have_text("Your move")
    with you.page.expect_request("**/BestMove") as asked:
        you.choose("You go second")
    assert asked.value.post_data_json["depth"] == 2
    expect(you.headline).to_have_text("The computer wins")
    you.button("Undo").click()
    you.expect_moves("a1 a2 b1")


@pytest.mark.parametrize("action", ["Undo", "New game", "Gomoku"])
def test_a_reply_that_comes_too_late_is_dropped(visit, action):
    you = visit("game=tic-tac-toe")
    with you.holding("BestMove") as held:
        you.play("b2")
    expect(you.headline).to_have_text("Thinking…")
    with you.page.expect_event("requestfailed", lambda call: call.url.endswith("BestMove")):
        you.choose(action) if action == "Gomoku" else you.button(action).click()
        you.expect_moves("")
        held[0].continue_()
    you.play("a1")
    expect(you.moves).to_have_count(2)
    expect(you.moves.first).to_have_text("a1")


def test_quick_undos_each_take_back_a_move(visit):
    you = visit("opponent=none&moves=4453")
    you.settle()
    with you.holding("GetState"):
        you.button("Undo").click()
    you.button("Undo").click()
    you.expect_moves("4 4")


def test_a_failed_move_is_not_tried_again_after_an_undo(visit):
    you = visit("opponent=none&moves=44")
    you.page.route("**/ValidateMove", lambda call: call.fulfill(status=500), times=1)
    you.cell("5").click()
    expect(you.problem).to_contain_text("HTTP status 500")
    you.button("Undo").click()
    you.expect_moves("4")
    you.button("Try again").click()
    you.settle()
    you.expect_moves("4")


def test_rules_with_no_line_are_refused_and_the_game_stays(visit):
    you = visit(f"{TWO_PLAYERS}&moves=b2")
    you.page.get_by_text("Size and line").click()
    length = you.page.get_by_label("In a row", exact=True)
    length.fill("5")
    length.press("Enter")
    expect(you.problem).to_contain_text("These rules make no game.")
    expect(length).to_have_value("3")
    you.expect_moves("b2")


def test_on_a_phone_a_tap_on_a_large_board_aims_first(visit):
    you = visit("game=gomoku&width=19&height=19&topology=torus&opponent=none", **PHONE)
    you.settle()
    you.cell("j10").tap()
    expect(you.button("Play j10")).to_be_in_viewport()
    you.expect_moves("")
    you.button("Right").tap()
    you.button("Play k10").tap()
    you.expect_moves("k10")
    assert you.page.evaluate("document.documentElement.scrollWidth") == 360


def test_on_a_phone_a_tap_on_a_small_board_plays(visit):
    you = visit("opponent=none", reduced_motion="no-preference", **PHONE)
    you.settle()
    you.cell("4").tap()
    you.expect_moves("4")
    expect(you.page).to_have_url(re.compile("moves=4$"))
