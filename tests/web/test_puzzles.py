"""The puzzle mode, against the library's own answers."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from inarow_core import Engine, GameKind, Goal, Rules, Topology, find_puzzle
from tests.web.playground import API_NAME

pytestmark = pytest.mark.external


def puzzle_for(rules, win_in, seed):
    return find_puzzle(Engine(hash_mb=8), rules, win_in, seed=seed, time_limit=60)


def test_todays_puzzle_is_refuted_hinted_solved_and_followed_by_another(visit):
    puzzle = puzzle_for(Rules(topology=Topology.KLEIN), 3, 20270131)
    start = puzzle.position.moves.replace(",", " ")
    right = [str(cell.column) for cell in puzzle.solution]
    wrong = next(str(it.column) for it in puzzle.position.legal_moves if it != puzzle.solution[0])
    you = visit("topology=klein", timezone_id="Asia/Tokyo")
    you.page.clock.set_fixed_time(datetime(2027, 1, 30, 20, tzinfo=UTC))
    you.button("Today’s puzzle").click()
    you.expect_moves(start)
    expect(you.page).to_have_url(re.compile("topology=klein&puzzle=2027-01-31$"))
    expect(you.headline).to_contain_text("wins in 3")
    for tool in ("Undo", "Hints", "Review"):
        expect(you.button(tool)).to_be_disabled()

    you.play(wrong)
    expect(you.headline).to_have_text("Not that one")
    expect(you.detail).to_contain_text(f"answers column {you.moves.last.text_content()}, and")
    you.button("Try another move").click()
    you.expect_moves(start)

    for left, move in zip((3, 2, 1), right[::2], strict=True):
        expect(you.headline).to_contain_text(f"wins in {left}")
        you.button("Show a hint").click()
        expect(you.detail).to_have_text(f"Play column {move}.")
        expect(you.page.locator(".advice")).to_have_count(1)
        you.play(move)
    expect(you.headline).to_have_text("Solved")
    you.expect_moves(f"{start} {' '.join(right)}")

    you.button("Next puzzle").click()
    expect(you.page).to_have_url(re.compile(r"puzzle=\d+$"))
    expect(you.headline).to_contain_text("wins in 3")
    you.button("New game").click()
    expect(you.headline).to_have_text("Your move")
    you.expect_moves("")


def test_a_misere_puzzle_is_solved_when_the_computer_has_to_make_a_line(visit):
    rules = Rules(GameKind.TIC_TAC_TOE, goal=Goal.MISERE)
    you = visit("game=tic-tac-toe&goal=misere&puzzle=7")
    for left, cell in zip((2, 1), puzzle_for(rules, 2, 7).solution[::2], strict=True):
        expect(you.headline).to_contain_text(f"wins in {left}")
        you.play(str(cell))
    expect(you.headline).to_have_text("Solved")


def test_a_length_that_the_rules_lack_is_refused_and_the_puzzle_stays(visit):
    you = visit("game=tic-tac-toe&puzzle=1")
    length = you.page.get_by_label("Moves to the win")
    length.select_option("7")
    expect(you.problem).to_contain_text("These rules have none of that length.")
    expect(you.problem).not_to_contain_text(API_NAME)
    expect(length).to_have_value("2")
    expect(you.headline).to_contain_text("wins in 2")


def test_another_game_brings_its_own_length(visit):
    you = visit("puzzle=1&win-in=5")
    expect(you.headline).to_contain_text("wins in 5")
    for game, length in (("Tic-tac-toe", 2), ("Gomoku", 3)):
        you.choose(game)
        expect(you.headline).to_contain_text(f"wins in {length}")
