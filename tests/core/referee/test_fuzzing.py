from tests.core.referee.fuzzing import fuzz


def test_a_short_run_is_clean_and_reaches_every_reading_error():
    assert fuzz(cases=5000, seed=0).keys() >= {
        "accepted",
        "BAD_CHARACTER",
        "BAD_MOVE_NUMBER",
        "BAD_RECORD",
        "CELL_NEEDED",
        "ILLEGAL_MOVE",
        "MISSING_MOVE",
        "MIXED_STYLES",
        "TEXT_TOO_LONG",
        "WRONG_SIZE",
        "WRONG_STONE_COUNT",
    }
