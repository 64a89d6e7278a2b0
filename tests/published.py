"""Published results that may not be committed here, for the tests and the benchmarks."""

import csv
import os
from pathlib import Path

DATA = Path(os.environ.get("INAROW_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
MISSING = None if DATA.is_dir() else f"the published data is not in {DATA}; set INAROW_TEST_DATA"
if MISSING and os.environ.get("INAROW_REQUIRE_TEST_DATA"):
    raise RuntimeError(MISSING)
PONS_SETS = ("L3_R1", "L2_R1", "L2_R2", "L1_R1", "L1_R2", "L1_R3")


def pons_set(name):
    """Pascal Pons's 1,000 positions, as (moves, score)."""
    lines = (DATA / "pons" / f"Test_{name}").read_text().splitlines()
    return [(moves, int(score)) for moves, score in map(str.split, lines)]


def values_by_size():
    """John Tromp's and Christophe Steininger's (winner, last ply), by (width, height)."""
    with (DATA / "tables" / "values_by_size.csv").open() as file:
        return {
            (int(row["width"]), int(row["height"])): (
                row["value_tromp"] or row["value_steininger"],
                int(row["last_ply_steininger"]),
            )
            for row in csv.DictReader(file)
        }
