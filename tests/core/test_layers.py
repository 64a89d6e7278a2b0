"""import-linter reads only Python, so this holds Cython modules to the same layers."""

import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
CONTRACTS = [it for it in SETTINGS["contracts"] if "inarow_core" in it.get("containers", [""])[0]]


@pytest.mark.parametrize("contract", CONTRACTS, ids=lambda contract: contract["name"])
def test_modules_import_only_from_lower_layers(contract):
    (package,) = contract["containers"]
    height = {
        name: -index for index, row in enumerate(contract["layers"]) for name in row.split(" | ")
    }
    folder = ROOT.joinpath("core", *package.split("."))
    imports = [
        (path.relative_to(folder), imported)
        for path in folder.glob("**/*.p*")
        if path.suffix in (".py", ".pyx", ".pxd") and path != folder / "__init__.py"
        for imported in re.findall(rf"^from {package}\.(\w+)", path.read_text(), re.MULTILINE)
    ]
    assert imports
    for path, imported in imports:
        importer = Path(path.parts[0]).stem
        assert imported == importer or height[imported] < height[importer], f"{path}: {imported}"
