"""The examples run as their READMEs say, and the games that they print are real."""

import re
import sys

import pytest

from inarow_core.referee import Outcome, Position, Rules, Topology
from tests.clients.drivers import java, run_program

external = pytest.mark.external
LANGUAGES = [
    "python",
    *(pytest.param(name, marks=external) for name in ("typescript", "go", "java")),
]


def run_example(language, name, server):
    if language == "python":
        command = [sys.executable, f"examples/play_{name}.py", server.grpc_address]
    elif language == "typescript":
        command = ["node", f"build/example/play-{name}.js", server.web_url]
    elif language == "go":
        command = [
            "go",
            "run",
            "./example" if name == "game" else "./example/match",
            server.grpc_address,
        ]
    else:
        command = java(f"example/Play{name.title()}.java", server.grpc_address)
    return run_program(command, language)


def printed_game(output, rules):
    outcome, moves = re.search(r"^(?:OUTCOME_)?(\w+) after ([\d,]+)$", output, re.M).groups()
    position = Position.from_moves(moves, rules)
    assert position.outcome == Outcome[outcome] != Outcome.ONGOING
    return position


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_whole_game(language, hosting_server):
    output = run_example(language, "game", hosting_server)
    assert re.match(r"Refused \(\w*OFF_BOARD\): \w", output)
    position = printed_game(output, Rules(topology=Topology.KLEIN))
    assert position.board.replace("/", "\n") in output
    assert output.endswith("No more moves: GAME_OVER\n")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_hosted_match(language, hosting_server):
    assert printed_game(run_example(language, "match", hosting_server), Rules()).ply >= 7
