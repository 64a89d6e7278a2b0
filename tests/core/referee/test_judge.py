import pickle
import random

import pytest

from inarow_core.referee import IllegalReason, InputError, Outcome, Position, Rules, judge_games
from tests.reference.sampling import random_game, random_rules


def test_one_bad_game_does_not_spoil_the_rest():
    verdicts = judge_games(["4343434", "4444444", "", "4?", "4" * 20_000])
    assert [(verdict.outcome, verdict.ply) for verdict in verdicts] == [
        (Outcome.FIRST_WINS, 7),
        (None, 0),
        (Outcome.ONGOING, 0),
        (None, 0),
        (None, 0),
    ]
    assert [(v.error.reason, v.error.illegal, v.error.ply) for v in verdicts if v.error] == [
        ("ILLEGAL_MOVE", IllegalReason.COLUMN_FULL, 7),
        ("BAD_CHARACTER", None, 2),
        ("TEXT_TOO_LONG", None, 0),
    ]


def test_verdicts_are_those_of_single_positions():
    rng = random.Random(1)
    for _ in range(100):
        rules = random_rules(rng, max_side=12)
        games = [random_game(rng, rules)[-1].moves for _ in range(4)]
        games += [game[: rng.randrange(len(game))] + rng.choice("1a, ?") for game in games]
        for game, verdict in zip(games, judge_games(games, rules), strict=True):
            try:
                position = Position.from_moves(game, rules)
            except InputError as error:
                assert (verdict.outcome, str(verdict.error)) == (None, str(error))
            else:
                assert verdict == (position.outcome, position.ply, None)


def test_like_faults_get_their_own_words_and_their_own_errors():
    games = ["aa?", "bb!", "aa?", "aam", "aaM", "aim", "aam", "a1 a1", "a1 a1"]
    rules = Rules(width=12)
    errors = [verdict.error for verdict in judge_games(games, rules)]
    for game, error in zip(games, errors, strict=True):
        assert facts(error) == facts(judge_games([game], rules)[0].error)
    assert len(set(map(id, errors))) == len(games)


def test_an_error_survives_pickling():
    error = judge_games(["4444444"])[0].error
    error.add_note("game 1")
    twin = pickle.loads(pickle.dumps(error))
    assert (facts(twin), twin.__notes__) == (facts(error), ["game 1"])


def facts(error):
    return type(error), error.args, error.field, error.reason, error.ply, error.illegal


def test_no_games():
    assert judge_games([]) == []


@pytest.mark.parametrize("games", ["4453", [None], [b"44"]])
def test_games_must_be_a_sequence_of_str(games):
    with pytest.raises(TypeError):
        judge_games(games)
