"""The difficulty slider."""

import re

import pytest
from playwright.sync_api import expect

from inarow_core import SKILLS, Level
from tests.web.playground import DESKTOP, PHONE, SIDEWAYS, middle

pytestmark = pytest.mark.external


def slider_of(visitor):
    return visitor.page.get_by_role("slider", name="Skill")


def test_the_slider_sets_the_skill_in_mid_game_and_the_link_keeps_it(visit):
    you = visit("moves=44")
    slider_of(you).press("Home")
    slider_of(you).press("ArrowRight")
    expect(you.page.locator("#levels :checked")).to_have_count(0)
    with you.page.expect_request("**/BestMove") as asked:
        you.page.keyboard.press("3")
    assert asked.value.post_data_json["skill"] == 2
    expect(you.moves).to_have_count(4)

    friend = visit(you.page.url)
    expect(friend.page.locator("#skill-number")).to_have_text("2")
    friend.choose("Two players")
    friend.choose("Computer")
    friend.page.wait_for_url("**skill=2&**")


def test_the_levels_are_the_engines_points_on_the_slider(visit):
    you = visit("depth=3")
    you.settle()
    expect(slider_of(you)).to_be_hidden()
    for level in Level:
        you.page.locator("#levels").get_by_label(level.name.title()).check()
        expect(slider_of(you)).to_have_value(str(level.skill))
    expect(slider_of(you)).to_have_attribute("max", str(SKILLS[-1]))
    slider_of(you).fill(str(Level.HARD.skill))
    expect(you.page.get_by_role("radio", name="Hard")).to_be_checked()
    you.page.wait_for_url("**opponent=hard**")


@pytest.mark.parametrize(
    "device", [DESKTOP, PHONE, SIDEWAYS], ids=["desktop", "upright", "sideways"]
)
def test_nothing_moves_under_the_finger_that_sets_it(visit, device):
    you = visit("opponent=easy", **device)
    slider = slider_of(you)
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    press = you.page.mouse.click if device is DESKTOP else you.page.touchscreen.tap
    press(*middle(slider))
    you.page.wait_for_url(re.compile("opponent=normal|skill=11"))
    assert slider.bounding_box() == box
