"""Which CPU builds setup.py makes. The compiler is asked what it can do, but compiles nothing."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

from inarow_core.boards.bitboard.cpu import supported_builds

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="it names x86-64's builds"),
]

# Like GCC 10, it has no macro for MOVBE.
COMPILER = """#!/bin/sh
case "$*" in
  *{unknown}*) exit 1 ;;
  *" -E "*) exec cc "$@" -U__MOVBE__ ;;
esac
while [ "$1" != -o ]; do shift; done
: > "$2"
"""


def build(folder, wanted, unknown="-mnothing"):
    """The builds that are then in `folder`, and what setup.py said."""
    compiler = folder / "cc"
    compiler.write_text(COMPILER.format(unknown=unknown))
    compiler.chmod(0o755)
    done = subprocess.run(
        [sys.executable, "setup.py", "--quiet", "build_ext", "-b", folder, "-t", folder / "temp"],
        cwd=Path(__file__).parents[2],
        env=os.environ
        | {"CC": str(compiler), "LDSHARED": str(compiler), "INAROW_CPU_BUILDS": wanted},
        stderr=subprocess.PIPE,
        text=True,
    )
    kernels = folder.glob("inarow_core/**/kernels/*/*.so")
    return {kernel.parent.name.partition("_")[0] for kernel in kernels}, done.stderr


@pytest.mark.parametrize(
    ("unknown", "made"), [("-mavx512vpopcntdq", {"portable", "avx2"}), ("-mavx2", {"portable"})]
)
def test_a_build_that_the_compiler_cannot_make_is_left_out(tmp_path, unknown, made):
    assert build(tmp_path, "", unknown)[0] == made


def test_native_is_the_fastest_for_this_cpu_and_leaves_no_other_behind(tmp_path):
    assert build(tmp_path, "")[0] == {"portable", "avx2", "avx512"}
    assert build(tmp_path, "native")[0] == {supported_builds()[-1]}


def test_a_build_that_is_asked_for_and_cannot_be_made_is_an_error(tmp_path):
    made, message = build(tmp_path, "portable,avx512", "-mavx512f")
    assert (made, "these: portable, avx2\n" in message) == (set(), True)
