"""Go's and Java's watches, on streams that break. The other clients' suites cover their own."""

import pytest
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from grpc import StatusCode

from tests.clients.drivers import run_calls
from tests.clients.python.scripted import AWAY, HEARTBEAT, Fail, change, explained

pytestmark = [pytest.mark.external, pytest.mark.parametrize("driver", ["go", "java"])]

WATCH = {"method": "WatchMatch", "request": {"matchId": "m"}}


def seen(result):
    return [int(response["match"]["version"]) for response in result["responses"]], result["code"]


def test_it_resumes_after_the_last_change_that_it_gave(driver, fake):
    fake.script = [
        [change(3), HEARTBEAT, change(4), AWAY],
        [HEARTBEAT, Fail(StatusCode.INTERNAL)],
        *[[AWAY]] * 5,
        [change(5)],
    ]
    [result] = run_calls(driver, fake, [WATCH])
    assert seen(result) == ([3, 4, 5], "OK")
    assert not fake.requests[0].HasField("after_version")
    assert [request.after_version for request in fake.requests[1:]] == [4] * 7


def test_it_ends_on_the_last_word_or_if_it_never_opens_or_at_its_deadline(driver, fake):
    wait_an_hour = RetryInfo(retry_delay={"seconds": 3600})
    fake.script = [
        [change(1), Fail(StatusCode.NOT_FOUND)],
        [change(2), explained(StatusCode.INTERNAL, ErrorInfo(reason="INTERNAL"))],
        *[[AWAY]] * 5,
        [HEARTBEAT, explained(StatusCode.RESOURCE_EXHAUSTED, wait_an_hour)],
        [change(3)],
    ]
    results = run_calls(driver, fake, [WATCH, WATCH, WATCH, WATCH | {"timeoutMs": 1000}])
    assert [seen(result) for result in results] == [
        ([1], "NOT_FOUND"),
        ([2], "INTERNAL"),
        ([], "UNAVAILABLE"),
        ([], "DEADLINE_EXCEEDED"),
    ]
