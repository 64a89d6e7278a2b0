"""Other people's HTTP clients each play one game on the web port, and all get the game of gRPC.

On a Klein bottle, the first player follows hints of depth 2 and the second searches 6 plies.
Plain JavaScript plays in clients/typescript/test/plain.test.js.
"""

import shutil
import subprocess
from pathlib import Path

import pytest
from google.protobuf import json_format

from inarow.v1 import engine_pb2
from inarow.v1.game_pb2 import OUTCOME_ONGOING, Outcome
from tests.clients.drivers import CLIENTS_FOLDER, PATIENCE, in_browser, java, run_program
from tests.service.callers import GrpcCaller, path_of, request_for

pytestmark = pytest.mark.external

GENERATOR = "org.openapitools:openapi-generator-cli:7.27.0"
AMPLE = {"seconds": 30}


def play(call):
    state = call("GetState", position={"rules": {"topology": "TOPOLOGY_KLEIN"}}).state
    while state.outcome == OUTCOME_ONGOING:
        position = state.position
        if state.ply % 2 == 0:
            hint = call("RankMoves", position=position, depth=2, time_limit=AMPLE).candidates[0]
            state = call("ValidateMove", position=position, move=hint.move).state
        else:
            state = call("BestMove", position=position, depth=6, time_limit=AMPLE).state
    return f"{Outcome.Name(state.outcome)} after {state.position.moves}"


@pytest.fixture(scope="module")
def game(hosting_server):
    caller = GrpcCaller(hosting_server)
    yield play(caller)
    caller.close()


@pytest.mark.parametrize("codec", ["json", "proto"])
def test_curl_with_http2(hosting_server, game, codec):
    def curl(method, **fields):
        request, response = request_for(method, **fields), getattr(engine_pb2, f"{method}Response")
        is_json = codec == "json"
        answer = subprocess.check_output(
            [
                *("curl", "--http2", "-sSf", "--noproxy", "*", "--data-binary", "@-"),
                *("-H", f"content-type: application/{codec}"),
                hosting_server.web_url + path_of(method),
            ],
            input=json_format.MessageToJson(request).encode()
            if is_json
            else request.SerializeToString(),
            timeout=PATIENCE,
        )
        return json_format.Parse(answer, response()) if is_json else response.FromString(answer)

    assert play(curl) == game


def test_javas_http_client(hosting_server, game):
    command = java("io.inarow.client.HttpClientGame", hosting_server.web_url)
    assert run_program(command, "java").strip() == game


@pytest.mark.parametrize("form", ["text", "binary"])
def test_googles_grpc_web_from_another_origin(hosting_server, origin, game, form):
    job = {"address": hosting_server.web_url, "origin": origin, "format": form}
    result = in_browser(job, "grpc-web-game.js")
    assert result["game"] == game
    assert result["refusal"]["code"] == 9  # FAILED_PRECONDITION
    assert result["refusal"]["message"].startswith("position: the game is over")


def test_a_client_generated_from_the_openapi_file(hosting_server, game, tmp_path):
    fetch = ["dependency:copy", f"-Dartifact={GENERATOR}", f"-DoutputDirectory={tmp_path}"]
    run_program(["mvn", "--batch-mode", "--quiet", *fetch], "java")
    generator = ["java", "-jar", next(tmp_path.glob("*.jar"))]
    source = ["-i", f"{hosting_server.web_url}/openapi.json"]
    assert "No validation issues" in run_program([*generator, "validate", *source], tmp_path)
    run_program(
        [*generator, "generate", *source, "-g", "typescript-fetch", "-o", "generated"], tmp_path
    )

    shutil.copy(Path(__file__).with_name("openapi-game.ts"), tmp_path / "game.mts")
    modules = CLIENTS_FOLDER / "typescript/node_modules"
    options = ["--strict", "--module", "nodenext", "--types", "node"]
    run_program(
        [modules / ".bin/tsc", *options, "--typeRoots", modules / "@types", "game.mts"], tmp_path
    )
    assert run_program(["node", "game.mjs", hosting_server.web_url], tmp_path).strip() == game
