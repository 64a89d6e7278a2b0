"""Adds the package `inarow` to the build: the .proto files and, in a wheel, their stubs."""

import shutil
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any

from google.protobuf.compiler.plugin_pb2 import CodeGeneratorRequest, CodeGeneratorResponse
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from grpc_tools import protoc  # type: ignore[import-untyped]
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_GENERATED = shutil.ignore_patterns("*_pb2*", "__pycache__")


class StubsHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        folder = Path(self._scratch.name)
        # An sdist carries its own copy of the repository's folder.
        root = Path(self.root)
        protos = root / "protos" if (root / "PKG-INFO").exists() else root.parents[1] / "protos"
        shutil.copytree(protos / "inarow", folder / "inarow", ignore=_GENERATED)
        if self.target_name == "sdist":
            build_data["force_include"][str(folder / "inarow")] = "protos/inarow"
        else:
            _generate_stubs(folder)
            build_data["force_include"][str(folder / "inarow")] = "inarow"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def _generate_stubs(folder: Path) -> None:
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.proto"))
    descriptors = folder / "descriptors"
    arguments = [
        "protoc",
        f"-I{folder}",
        f"-I{files('grpc_tools') / '_proto'}",
        f"--python_out={folder}",
        f"--grpc_python_out={folder}",
        f"--descriptor_set_out={descriptors}",
        "--include_imports",
        "--include_source_info",
        *names,
    ]
    if protoc.main(arguments) != 0:
        raise RuntimeError("protoc failed")

    # An isolated build has no reliable path to the plugins' scripts, so protoc cannot start them.
    request = CodeGeneratorRequest(
        file_to_generate=names,
        parameter="quiet",
        proto_file=FileDescriptorSet.FromString(descriptors.read_bytes()).file,
    )
    for plugin in ("main", "grpc"):
        command = [sys.executable, "-c", f"from mypy_protobuf.main import {plugin}; {plugin}()"]
        output = subprocess.check_output(command, input=request.SerializeToString())
        for stub in CodeGeneratorResponse.FromString(output).file:
            (folder / stub.name).write_bytes(stub.content.encode())
