from pathlib import Path

from typer.testing import CliRunner

from inarow_service.cli import build_app

PROTOS = Path(__file__).parents[2] / "protos"


def proto_files(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*.proto")}


def test_it_writes_an_import_root_and_replaces_only_its_own_files(tmp_path):
    folder = tmp_path / "inarow" / "v1"
    folder.mkdir(parents=True)
    (folder / "game.proto").write_text("older")
    (folder / "notes.txt").write_text("mine")
    result = CliRunner().invoke(build_app("protos"), ["protos", str(tmp_path)])
    assert result.exit_code == 0
    assert proto_files(tmp_path) == proto_files(PROTOS)
    assert (folder / "notes.txt").read_text() == "mine"
    assert str(folder / "engine.proto") in result.stdout


def test_a_file_in_the_way_is_named_and_kept(tmp_path):
    (tmp_path / "file").write_text("mine")
    result = CliRunner().invoke(build_app("protos"), ["protos", str(tmp_path / "file")])
    assert result.exit_code == 1
    assert f"Cannot write {tmp_path / 'file'}" in result.stderr
    assert (tmp_path / "file").read_text() == "mine"
