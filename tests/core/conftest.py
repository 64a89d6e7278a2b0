from functools import partial

import pytest

from inarow_core import Engine
from inarow_core.boards import layouts
from inarow_core.boards.bitboard import builds


@pytest.fixture(scope="session")
def engine():
    return Engine(concurrency=2)


@pytest.fixture(scope="session")
def bookless():
    return Engine(books=False)


@pytest.fixture
def engine_on(monkeypatch):
    """Makes a bookless engine that keeps to one CPU build, and to one board class if given."""
    usual_class = layouts.board_class

    def make(build=builds.CPU_BUILD, board_class="usual", hash_mb=4):
        if build not in builds.usable_builds():
            pytest.skip(f"the {build} build was not compiled, or this CPU cannot run it")
        monkeypatch.setattr(layouts, "drop_kernel", partial(builds.drop_kernel, build=build))
        chosen = usual_class if board_class == "usual" else lambda rules: board_class
        monkeypatch.setattr(layouts, "board_class", chosen)
        layouts.layout_of.cache_clear()
        return Engine(books=False, hash_mb=hash_mb)

    yield make
    layouts.layout_of.cache_clear()
