"""Every client against clients/conformance/cases.yaml."""

import pytest
import yaml

from tests.clients.drivers import CLIENTS_FOLDER, drivers, run_calls

CASES = yaml.safe_load((CLIENTS_FOLDER / "conformance/cases.yaml").read_text(encoding="utf-8"))


def cut_to(shape, value):
    """`value` without the fields that `shape` does not name."""
    if isinstance(shape, dict) and isinstance(value, dict):
        return {name: cut_to(part, value.get(name)) for name, part in shape.items()}
    if isinstance(shape, list) and isinstance(value, list) and len(shape) == len(value):
        return [cut_to(*pair) for pair in zip(shape, value, strict=True)]
    return value


@pytest.fixture(scope="module", params=drivers())
def results(request, hosting_server, origin):
    results = run_calls(request.param, hosting_server, CASES, origin=origin)
    return {case["name"]: result for case, result in zip(CASES, results, strict=True)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(results, case):
    result = results[case["name"]]
    if error := case.get("error"):
        assert (result["code"], result["responses"]) == (error["code"], [])
        assert error.get("mentions", "") in result["message"]
        if "reason" in error:
            assert result["reason"] == error["reason"]
    else:
        assert result["code"] == "OK", result["message"]
        *earlier, last = result["responses"]
        assert cut_to(case["response"], last) == case["response"]
        assert all(response["candidates"] and not response["final"] for response in earlier)
