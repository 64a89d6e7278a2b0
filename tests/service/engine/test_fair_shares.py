"""One caller takes all that it can get, and another is served all the same."""

import json
from contextlib import ExitStack, closing

import grpc
import pytest

from inarow_service.engine.searches import UNREAD_STREAMS
from tests.servers import running_server
from tests.service.callers import ENDLESS, GrpcCaller, refusal, wait_until
from tests.service.engine.test_overload import AMPLE, endless_searches, wait_for_load

POLITE = {"inarow-caller": "polite"}
# With so small a window, the server cannot write even the first response.
NARROW = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 16)]


def test_a_deep_search_is_served_beside_endless_ones(small_server, any_port):
    with endless_searches(small_server, 3):
        answer = any_port("BestMove", depth=16, time_limit=AMPLE, headers=POLITE)
        assert (answer.stats.depth, answer.stats.timed_out) == (16, False)
        assert refusal(any_port, "BestMove", **ENDLESS).reason == "QUEUE_FULL"


def test_in_a_full_queue_the_caller_with_the_most_loses_its_newest(small_server, grpc_port):
    with ExitStack() as stack:
        calls = []
        for waiting in range(3):
            calls.append(grpc_port.start("BestMove", **ENDLESS))
            stack.callback(calls[-1].cancel)
            wait_for_load(small_server, 1, waiting)
        for _ in range(2):  # one runs as a guest, and one waits
            stack.callback(grpc_port.start("BestMove", headers=POLITE, **ENDLESS).cancel)
        assert calls[2].code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        assert calls[0].is_active() and calls[1].is_active()
    wait_for_load(small_server, 0, 0)


def test_unread_streams_are_capped_and_end_in_silence():
    cap, flags = 1 + 500 + UNREAD_STREAMS, ["--workers=1", "--max-queue=500", "--no-book"]
    with running_server(*flags) as server, closing(GrpcCaller(server)) as other:
        with closing(GrpcCaller(server, options=NARROW)) as deaf:
            streams = []
            while not server.metric("inarow_calls_total", code="RESOURCE_EXHAUSTED"):
                streams += [deaf.start("Analyze", depth=2, time_limit=AMPLE) for _ in range(50)]
                wait_until(
                    lambda: (
                        server.metric("inarow_search_duration_seconds_count")
                        + server.metric("inarow_calls_total")
                        == len(streams)  # noqa: B023
                    )
                )
            assert server.metric("inarow_search_duration_seconds_count") == cap
            assert refusal(other, "Analyze", depth=2).reason == "TOO_MANY_STREAMS"
            assert other("Analyze", depth=2, headers=POLITE)[-1].final
        wait_until(lambda: server.metric("inarow_calls_total") == len(streams) + 2)
        assert other("Analyze", depth=2)[-1].final
    events = [json.loads(line)["event"] for line in server.log_lines]
    assert events == ["ready", "stopping", "stopped"]


@pytest.mark.parametrize(
    ("flag", "method"), [("--max-caller-searches", "BestMove"), ("--max-caller-streams", "Analyze")]
)
def test_a_callers_limit_covers_its_names_and_no_other_source(flag, method):
    flags = [flag, 1, "--workers=1", "--trusted-proxy=127.0.0.0/8", "--max-time-limit=600"]
    deep = {"position": ENDLESS["position"], "depth": 100, "time_limit": {"nanos": 100_000_000}}
    with running_server(*flags, "--no-book") as server, closing(GrpcCaller(server)) as caller:
        held = caller.start(method, **ENDLESS)
        wait_for_load(server, 1, 0)
        error = refusal(caller, method, headers=POLITE, **ENDLESS)
        assert (error.code, error.reason) == ("RESOURCE_EXHAUSTED", "CALLER_LIMIT")
        assert caller(method, headers={"x-forwarded-for": "192.0.2.1"}, **deep)
        held.cancel()


def test_refusals_whose_callers_have_left_end_in_silence():
    with running_server("--no-book") as server, closing(GrpcCaller(server)) as caller:
        for method in ("GetState", "Analyze"):
            calls = [caller.start(method, position={"moves": "?"}) for _ in range(200)]
            for call in calls:
                call.cancel()
            assert refusal(caller, method, position={"moves": "?"}).code == "INVALID_ARGUMENT"
    events = [json.loads(line)["event"] for line in server.log_lines]
    assert events == ["ready", "stopping", "stopped"]
