import doctest
from pathlib import Path

import pytest

from inarow_core.referee.notation.marks import STONE_OF_MARK

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize("page", ["rules.md", "notation.md"])
def test_the_examples_run_as_shown(page):
    result = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_every_mark_is_listed():
    page = (DOCS / "notation.md").read_text(encoding="utf-8")
    assert [mark for mark in STONE_OF_MARK if f"`{mark}`" not in page] == []
