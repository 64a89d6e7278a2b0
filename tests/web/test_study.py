"""Hints, the review and the request behind each move."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.external

CLIPBOARD = ["clipboard-read", "clipboard-write"]


def test_hints_give_each_moves_value(visit):
    you = visit("game=tic-tac-toe&topology=klein&moves=a2,a3")
    you.button("Hints").click()
    values = {"win in 2": "a1 b3 c3", "win in 3": "b1 c1", r"loss in \d": "b2 c2"}
    for value, cells in values.items():
        for cell in cells.split():
            you.expect_cell(cell, f"empty, {value}")
    expect(you.page.locator("#candidates li")).to_have_count(7)
    expect(you.page.locator("#board .value.best")).to_have_text("W2")
    you.button("Hints").click()
    expect(you.page.locator("#board .value")).to_have_count(0)


def test_hints_name_the_threats_and_follow_the_game(visit):
    you = visit("game=tic-tac-toe&opponent=none&moves=a1,a2,b1,b2")
    you.button("Hints").click()
    threats = you.page.locator("#threats")
    expect(threats).to_contain_text("Wins now: c1")
    expect(threats).to_contain_text("The other side threatens: c2")
    you.play("a3")
    expect(threats).to_contain_text("Wins now: c2")


def test_in_misere_a_line_is_a_thing_to_avoid(visit):
    you = visit("game=tic-tac-toe&goal=misere&moves=a1,a2,b1,b2")
    you.button("Hints").click()
    expect(you.page.locator("#threats")).to_have_text("Makes a line, and loses: c1")
    you.expect_cell("c1", "empty, loss in 1")


def test_a_review_finds_the_blunder_and_shows_its_position(visit):
    you = visit("game=tic-tac-toe&opponent=none&moves=a1,b1,b2,c3,a3,a2,c1")
    expect(you.headline).to_have_text("X wins")
    you.button("Review").click()
    expect(you.page.locator("#review-summary")).to_contain_text(re.compile("O: .* 1 blunder"))
    you.moves.filter(has_text="??").click()
    expect(you.headline).to_have_text("Move 2 of 7")
    expect(you.detail).to_have_text("Blunder: b1 (loss in 3). Best was b2 (draw).")
    you.expect_cell("b2", "empty")
    you.button("Next move").click()
    you.expect_cell("b2", "X")
    you.button("Undo").click()
    expect(you.page.locator("#review-summary")).to_be_empty()


def test_a_review_explains_the_last_move_and_no_old_refusal_hides_it(visit):
    you = visit("game=tic-tac-toe&opponent=none&moves=b2,b1")
    you.cell("b2").click()
    expect(you.detail).to_contain_text("already holds a stone")
    you.button("Review").click()
    expect(you.detail).to_contain_text("Blunder: b1 (loss in 3).")
    you.cell("b2").click()
    expect(you.detail).to_contain_text("already holds a stone")
    you.moves.first.click()
    expect(you.detail).to_have_text("Best: b2 (draw).")


def test_a_review_that_runs_out_of_time_marks_what_it_has_not_proven(visit):
    def hurry(call):
        call.continue_(post_data=call.request.post_data_json | {"timeLimit": "0.2s"})

    you = visit("game=gomoku&opponent=none&moves=h8,a1,i8,a3,j8,a5,k8,a7,l8")
    you.page.route("**/ReviewGame", hurry)
    you.button("Review").click()
    expect(you.moves.last).to_have_text("l8★")
    expect(you.moves.first).to_have_text(re.compile(r"h8\(.+\)"))
    expect(you.moves.first).to_have_attribute("title", re.compile("Unproven"))
    expect(you.page.locator("#review-summary")).to_contain_text(re.compile(r"Black:.* \d unproven"))
    expect(you.button("Review")).to_be_disabled()


def run_copied_command(visitor, server):
    visitor.page.locator("#copy-command").click()
    command = visitor.page.evaluate("navigator.clipboard.readText()")
    command = command.replace("127.0.0.1:50051", server.grpc_address)
    assert server.web_url in command or server.grpc_address in command
    output = subprocess.run(["sh", "-c", command], capture_output=True, check=True).stdout
    return json.loads(output)["state"]["position"]["moves"].split(",")


def test_each_move_from_a_link_has_its_own_command(visit, server):
    you = visit("opponent=none&moves=4453", permissions=CLIPBOARD)
    for ply in (4, 3, 1):
        you.moves.nth(ply - 1).click()
        expect(you.page.locator("#request-note")).to_contain_text(f"move {ply}")
        assert run_copied_command(you, server) == list("4453"[:ply])


@pytest.mark.parametrize(
    ("tool", "computer"), [("curl", "opponent=easy"), ("grpcurl", "skill=2"), ("curl", "depth=2")]
)
def test_the_copied_command_makes_the_same_move(visit, server, tool, computer):
    you = visit(f"width=19&topology=cylinder&{computer}", permissions=CLIPBOARD)
    you.play("4")
    you.choose(tool)
    for index, method in ((1, "BestMove"), (0, "ValidateMove")):
        you.moves.nth(index).click()
        expect(you.page.locator("#request-method")).to_have_text(method)
        for _ in range(3):
            assert run_copied_command(you, server) == you.moves.all_text_contents()[: index + 1]
