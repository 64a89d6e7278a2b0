"""The C# commands of docs/clients.md, run as they are written."""

import os
import re
import sys
from pathlib import Path

import pytest

from tests.clients.drivers import CLIENTS_FOLDER, METHODS, run_program


@pytest.mark.external
def test_they_give_messages_and_a_client_with_every_call(tmp_path):
    page = (CLIENTS_FOLDER.parent / "docs/clients.md").read_text(encoding="utf-8")
    [commands] = [text for text in re.findall(r"```sh\n(.*?)```", page, re.S) if "csharp" in text]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    run_program(["sh", "-ec", commands], tmp_path, env={"PATH": path})

    code = "".join(file.read_text(encoding="utf-8") for file in tmp_path.glob("*.cs"))
    for name, method in METHODS.items():
        assert f"class {method.input_type.name} " in code
        assert f"class {method.containing_service.name}Client " in code
        assert (
            f" {name}(global::Inarow.V1.{name}Request request, grpc::CallOptions options)" in code
        )
