import random

import pytest

from inarow_core.referee import (
    MAX_TEXT_BYTES,
    GameKind,
    IllegalReason,
    InputError,
    Outcome,
    Position,
    Rules,
    judge_games,
)
from tests.reference.sampling import random_game, random_rules

GOMOKU = Rules(GameKind.GOMOKU)
WIDE = Rules(width=12)


def refusal(text, rules=None):
    with pytest.raises(InputError) as caught:
        Position.from_moves(text, rules)
    assert caught.value.field == "moves"
    return caught.value


def full_width(text):
    return "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in text).replace(" ", "　")


@pytest.mark.parametrize(
    "text",
    [
        "4453",
        "4,4,5,3",
        "4, 4, 5, 3,",
        "4 4 5 3",
        "4\t4\xa05\r\n\r\n3",
        "[4, 4, 5, 3]",
        " [\n 4,\n 4,\n 5,\n 3\n]\n",
        "4;4;5;3;",
        "4-4-5-3",
        "4 - 4 | 5 → 3",
        "d1_d2_e1_c1",
        "1. d1-d2; 2. e1-c1",
        '["d1", "d2", "e1", "c1"]',
        "['4', '4', '5', '3']",
        "ddec",
        "D D E C",
        "d1 d2 e1 c1",
        "d1d2e1c1",
        "1. d1 d2 2. e1 c1",
        "1) D1 d2\n2) e1 c1\n3)",
        "1.d1 2.d2 3.e1 4.c1",
        "1. 4 4 2. 5 3",
        "\ufeff  4453\r\n\r\n",
        "4\ufe0f4\ufe0f5\ufe0e3\ufe0f",
        "　４４５３　",
        "［４，４，５，３］",
    ],
)
def test_ways_to_write_one_game(text):
    assert Position.from_moves(text).moves == "4,4,5,3"


@pytest.mark.parametrize("text", ["", " \r\n", "\ufeff", "[]", "[ ]"])
def test_no_moves_is_the_empty_board(text):
    assert Position.from_moves(text).history == ()


@pytest.mark.parametrize("text", ["h8 i9 o15", "h8i9o15", "H8,I9,O15", "1. h8 i9 2. o15"])
def test_cells_without_gravity(text):
    assert Position.from_moves(text, GOMOKU).moves == "h8,i9,o15"


def test_letters_skip_i_only_when_told_to():
    game = "F3 A1 G3 A3 H3 A5 J3 A7 K3"
    assert Position.from_moves(game, GOMOKU).outcome is Outcome.ONGOING
    assert Position.from_moves(game, GOMOKU, skip_i=True).outcome is Outcome.FIRST_WINS
    assert judge_games([game], GOMOKU, skip_i=True) == [(Outcome.FIRST_WINS, 9, None)]
    assert Position.from_moves("h8 j8 p15", GOMOKU, skip_i=True).moves == "h8,i8,o15"
    assert Position.from_moves("hjm", WIDE, skip_i=True).moves == "8,9,12"
    assert Position.from_moves("8 9 12", WIDE, skip_i=True).moves == "8,9,12"


@pytest.mark.parametrize(
    ("text", "words"), [("h8 I9", "no column with skip_i"), ("k9 k9", "k9 already holds")]
)
def test_errors_keep_the_callers_letters(text, words):
    with pytest.raises(InputError, match=words):
        Position.from_moves(text, GOMOKU, skip_i=True)


@pytest.mark.parametrize(
    ("text", "rules", "hinted"),
    [
        ("H8 P3", GOMOKU, True),
        ("T19", Rules(GameKind.GOMOKU, width=19, height=19), True),
        ("H8 P3 I9", GOMOKU, False),
        ("H8 Q3", GOMOKU, False),
        ("h", None, False),
        ("13", WIDE, False),
    ],
)
def test_a_letter_just_past_the_board_suggests_skip_i(text, rules, hinted):
    assert ("set skip_i" in str(refusal(text, rules))) == hinted


def test_digits_are_single_columns_only_on_a_narrow_board_with_no_separator():
    assert Position.from_moves("12", Rules(width=9)).moves == "1,2"
    assert Position.from_moves("12", WIDE).moves == "12"
    assert Position.from_moves("4,4,10", WIDE).moves == "4,4,10"
    for text, rules in [("4453", WIDE), ("44 53", None), ("[12]", None)]:
        assert refusal(text, rules).illegal is IllegalReason.OFF_BOARD


def test_any_game_reads_back_in_every_style():
    rng = random.Random(1)
    for _ in range(300):
        rules = random_rules(rng, max_side=20)
        history = rng.choice(random_game(rng, rules)).history
        styles = [(list(map(str, history)), "")]
        if rules.gravity:
            styles.append(([str(cell)[0] for cell in history], ""))
            styles.append(([str(cell.column) for cell in history], " " * (rules.width > 9)))
        for moves, tightest in styles:
            numbered = [f"{i // 2 + 1}. {m}" if i % 2 == 0 else m for i, m in enumerate(moves)]
            for text in (tightest.join(moves), f"[{', '.join(moves)}]", "\r\n".join(numbered)):
                text = rng.choice([str, str.upper, full_width])(text)
                assert Position.from_moves(text, rules).history == history, text


@pytest.mark.parametrize(
    ("text", "reason", "ply", "words"),
    [
        ("X0X", "MIXED_STYLES", 2, '"X" at character 3'),
        ("4 d2", "MIXED_STYLES", 2, '"d2" at character 3'),
        ("4d", "MIXED_STYLES", 2, "column numbers"),
        ("dd1", "MIXED_STYLES", 2, "column letters"),
        ("d 1", "MIXED_STYLES", 2, "use one style"),
        ("4,,5", "MISSING_MOVE", 2, "character 3"),
        (",4", "MISSING_MOVE", 1, "character 1"),
        ("4 4 2.", "MISSING_MOVE", 3, '"2."'),
        ("4.4.5.3", "BAD_MOVE_NUMBER", 1, '"4."'),
        ("1.1.5", "BAD_MOVE_NUMBER", 1, "character 3"),
        ("1. d1 d2 3. e1 c1 7. a1", "BAD_MOVE_NUMBER", 5, '"7."'),
        ("4 4 -1", "BAD_CHARACTER", 3, '"-" at character 5'),
        ("4,-1", "BAD_CHARACTER", 2, '"-" at character 3'),
        ("4_;5", "MISSING_MOVE", 2, "character 3"),
        ("4'4", "BAD_CHARACTER", 2, "character 2"),
        ("[4, 4", "BAD_CHARACTER", 1, '"["'),
        ("44\x0053", "BAD_CHARACTER", 3, r'"\x00"'),
        ("4\ud800", "BAD_CHARACTER", 2, r'"\ud800"'),
        ("4\x1b[2J", "BAD_CHARACTER", 2, r'"\x1b"'),
        ("٤", "BAD_CHARACTER", 1, "character 1"),
        ("4🔴", "BAD_CHARACTER", 2, '"🔴"'),
    ],
)
def test_unreadable_moves(text, reason, ply, words):
    error = refusal(text)
    assert (error.reason, error.ply, error.illegal) == (reason, ply, None)
    assert words in str(error)


@pytest.mark.parametrize(
    ("text", "illegal", "ply", "words"),
    [
        ("0", "OFF_BOARD", 1, "columns count from 1"),
        ("3342250", "OFF_BOARD", 7, "columns count from 1"),
        ("48", "OFF_BOARD", 2, "no column 8"),
        ("h", "OFF_BOARD", 1, "no column 8"),
        ("d0", "OFF_BOARD", 1, "rows count from 1"),
        ("d7", "OFF_BOARD", 1, "no row 7"),
        ("4 4294967300", "OFF_BOARD", 2, "over 999999999"),
        ("4444444", "COLUMN_FULL", 7, "column 4 is full"),
        ("d1 d1", "OCCUPIED", 2, "d1 already holds"),
        ("d1 d3", "FLOATING", 2, "lands on d2"),
        ("43434345", "GAME_OVER", 8, "ended with move 7"),
    ],
)
def test_illegal_moves(text, illegal, ply, words):
    error = refusal(text)
    assert (error.reason, error.illegal.name, error.ply) == ("ILLEGAL_MOVE", illegal, ply)
    assert words in str(error)


@pytest.mark.parametrize("text", ["5", "h", "8,8"])
def test_a_column_is_not_a_move_without_gravity(text):
    assert refusal(text, GOMOKU).reason == "CELL_NEEDED"


@pytest.mark.parametrize("space", [" ", "\xa0", "　"])
def test_the_limit_is_in_bytes(space):
    longest = "4" + space * ((MAX_TEXT_BYTES - 1) // len(space.encode()))
    assert Position.from_moves(longest).moves == "4"
    assert refusal(longest + space).reason == "TEXT_TOO_LONG"


def test_an_error_quotes_at_most_40_characters():
    for text in ("4 " + "9" * 10_000, "4 d" + "\ufeff" * 100 + "1"):
        message = str(refusal(text))
        assert 30 < len(message.split('"')[1]) <= 40
        assert len(message) < 200


def test_text_must_be_a_str():
    class Label(str):
        pass

    assert Position.from_moves(Label("44")).ply == 2
    for text in (None, b"44", 44):
        with pytest.raises(TypeError, match="must be a str"):
            Position.from_moves(text)
