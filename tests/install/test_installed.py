"""The project installs and serves outside the checkout, from an sdist, a wheel and a git URL.

The git URL gives the last commit; the others give the working tree. The core is compiled twice,
side by side: the wheel is the one that pip builds while it installs the sdist.
"""

import re
import subprocess
import sys
import tarfile
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from inarow.v1.engine_pb2 import Proof
from inarow.v1.game_pb2 import GameKind, Position, Rules
from inarow_client import Client
from tests import servers

pytestmark = pytest.mark.external

ROOT = Path(__file__).parents[2]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


def install(venv, *what):
    run(sys.executable, "-m", "venv", venv, cwd=venv.parent)
    pinned = ["--constraint", ROOT / "constraints.txt"]
    run(venv / "bin/pip", "install", "--no-compile", *pinned, *what, cwd=venv.parent)


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    """A folder with the sdist, and a virtual environment for each way to install."""
    folder = tmp_path_factory.mktemp("outside")
    with ThreadPoolExecutor() as pool:
        from_git = pool.submit(install, folder / "git", f"git+{ROOT.as_uri()}")
        run(sys.executable, "-m", "build", "--sdist", "--outdir", folder, ROOT, cwd=folder)
        [sdist] = folder.glob("inarow-*.tar.gz")
        install(folder / "sdist", "--cache-dir", folder / "cache", sdist)
        [wheel] = (folder / "cache").rglob("inarow-*.whl")
        install(folder / "wheel", wheel)
        from_git.result()
    return folder


@pytest.fixture(scope="module", params=["sdist", "wheel", "git"])
def venv(request, outside):
    return outside / request.param


@pytest.fixture(scope="module")
def installed_server(venv):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(servers, "INAROW", [venv / "bin/inarow"])
        patch.chdir(venv)
        patch.delenv("PYTHONPATH", raising=False)
        with servers.running_server("--store", venv / "matches.db") as server:
            yield server


def test_it_finds_moves_and_hosts_matches(installed_server):
    with Client(installed_server.grpc_address) as client:
        solved = client.best_move(Position(), time_limit=30)
        assert (solved.move.column, solved.evaluation.proof) == (4, Proof.PROOF_WIN)
        gomoku = Position(rules=Rules(game=GameKind.GAME_KIND_GOMOKU), moves="h8")
        assert client.best_move(gomoku, time_limit=0.1).state.ply == 2
        assert client.player().create_match().invite_code


def test_it_serves_the_playground_and_what_the_page_loads(installed_server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get(path):
        with direct.open(f"{installed_server.web_url}/{path}", timeout=servers.PATIENCE) as answer:
            return answer.read()

    page = get("").decode()
    assets = re.findall(r'(?:src|href)="\.?/?([\w/.-]+\.(?:js|css))"', page)
    assert assets
    assert all(get(asset) for asset in assets)


def test_it_writes_the_proto_files(venv):
    run(venv / "bin/inarow", "protos", "api", cwd=venv)
    written = {path.name for path in (venv / "api/inarow/v1").iterdir()}
    assert written == {path.name for path in ROOT.glob("protos/inarow/v1/*.proto")}


def test_no_file_of_a_package_is_left_out(venv):
    [site] = venv.glob("lib/python*/site-packages")
    folders = {
        "protos/inarow": "inarow",
        "core/inarow_core": "inarow_core",
        "service/inarow_service": "inarow_service",
        "clients/python/inarow_client": "inarow_client",
        "clients/web/static": "inarow_playground/static",
    }
    missing = [
        f"{folder}/{name}"
        for folder, package in folders.items()
        for name in run("git", "ls-tree", "-r", "--name-only", "HEAD", cwd=ROOT / folder).split()
        if not name.endswith((".pyx", ".pxd", ".h", ".md", ".gitignore"))
        and not (site / package / name).exists()
    ]
    assert missing == []


def test_the_sdist_holds_nothing_built(outside):
    with tarfile.open(next(outside.glob("inarow-*.tar.gz"))) as sdist:
        built = re.compile(r"\.(so|c|pyc)$|_pb2|node_modules")
        assert [name for name in sdist.getnames() if built.search(name)] == []
