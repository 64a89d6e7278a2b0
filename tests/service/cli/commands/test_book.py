import re
import signal

import pytest

from inarow_core import Engine, Position, Rules
from tests.service.cli.running import PATIENCE, invoke, on_terminal

SMALL = ("--width", "5", "--height", "5", "--hash-mb", "16")


def stored(output):
    return int(re.search(r"([\d,]+) positions", output)[1].replace(",", ""))


def test_a_built_book_is_used_and_kept_from_other_rules(tmp_path):
    path = tmp_path / "small.book"
    built = invoke("book", "build", path, *SMALL)
    assert (built.exit_code, built.stderr) == (0, "")
    assert built.stdout.endswith("complete.\n")
    assert stored(built.stdout) > 0
    assert invoke("solve", "--book", path, *SMALL, typed="[]\n").stdout == "[] 0\n"
    assert Engine(book_paths=[path]).solve(Position(Rules(width=5, height=5))).stats.nodes < 100

    content = path.read_bytes()
    refused = invoke("book", "build", path, *SMALL, "--topology", "torus")
    assert (refused.exit_code, path.read_bytes()) == (1, content)
    assert "other rules" in refused.stderr


def test_another_file_is_never_overwritten(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes")
    assert invoke("book", "build", path, *SMALL).exit_code == 1
    assert path.read_text() == "my notes"


def test_a_missing_folder_is_reported(tmp_path):
    result = invoke("book", "build", tmp_path / "absent" / "small.book", *SMALL)
    assert result.exit_code == 1
    assert "No such file" in result.stderr


@pytest.mark.parametrize("flags", [("--game", "gomoku"), ("--minutes", "nan")])
def test_bad_flags_leave_no_file(tmp_path, flags):
    assert invoke("book", "build", tmp_path / "a.book", "--hash-mb", "1", *flags).exit_code == 2
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_build_keeps_its_work(tmp_path, interrupt):
    command = ("book", "build", tmp_path / "large.book", "--width", "6", "--hash-mb", "64")
    with on_terminal(*command) as terminal:
        shown = stored(terminal.read_until("; at ply"))
        terminal.process.send_signal(interrupt)
        terminal.read_until("large.book: ")
        kept = stored(terminal.read_until("run the command again"))
        assert terminal.process.wait(PATIENCE) == 130
    assert stored(invoke(*command, "--minutes", "0.001").stdout) >= kept >= shown > 0
