"""What a player is told when a request for a rematch ends, which takes the server a minute."""

import pytest

pytestmark = pytest.mark.external

NEWS = """async ([before, after]) => {
  const { newsBetween } = await import("./game/news.js");
  return newsBetween(before, after, "SIDE_FIRST");
}"""


def finished(asking=None):
    seats = {seat: {"wantsRematch": seat == asking} for seat in ("first", "second")}
    return {"status": "MATCH_STATUS_FINISHED", **seats}


def test_both_players_hear_of_a_lapsed_request(visit):
    page = visit().page
    for before, after, news in (
        ("first", None, "Your request for a rematch has lapsed."),
        ("second", None, "Your opponent no longer asks for a rematch."),
        (None, "first", ""),
    ):
        assert page.evaluate(NEWS, [finished(before), finished(after)]) == news
