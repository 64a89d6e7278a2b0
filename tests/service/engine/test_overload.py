import json
import signal
from contextlib import ExitStack, closing, contextmanager

import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tests.service.callers import (
    ENDLESS,
    MUST_BLOCK,
    GrpcCaller,
    JsonCaller,
    RefusedError,
    connection_to,
    fetch,
    frame,
    path_of,
    refusal,
    request_for,
    wait_until,
)

AMPLE = {"seconds": 100}


def wait_for_load(server, busy, waiting):
    wait_until(
        lambda: (
            server.metric("inarow_workers_busy") == busy
            and server.metric("inarow_search_queue_length") == waiting
        )
    )


@contextmanager
def endless_searches(server, count):
    """The first takes the only worker and the rest wait. Leaving cancels them all."""
    wait_for_load(server, 0, 0)
    with ExitStack() as stack:
        caller = stack.enter_context(closing(GrpcCaller(server)))
        for waiting in range(count):
            stack.callback(caller.start("BestMove", **ENDLESS).cancel)
            wait_for_load(server, 1, waiting)
        yield
    wait_for_load(server, 0, 0)


def test_a_full_queue_sheds_searches_with_advice(small_server, any_port):
    rejections = small_server.metric("inarow_search_rejections_total")
    with endless_searches(small_server, 3):
        for method in ("BestMove", "Analyze"):
            error = refusal(any_port, method, **ENDLESS)
            assert (error.code, error.reason) == ("RESOURCE_EXHAUSTED", "QUEUE_FULL")
            assert 0 < error.retry_after < 3
            pushback = int(error.headers["grpc-retry-pushback-ms"]) / 1000
            assert pushback == pytest.approx(error.retry_after, abs=0.001)
    assert small_server.metric("inarow_search_rejections_total") == rejections + 2


def test_a_puzzle_that_only_waited_is_to_be_retried_and_blames_no_rules(small_server, grpc_port):
    request = {"rules": {"game": "GAME_KIND_GOMOKU"}, "win_in": 7, "time_limit": {"seconds": 1}}
    with endless_searches(small_server, 1):
        error = refusal(grpc_port, "GetPuzzle", **request)
    assert (error.code, error.reason) == ("RESOURCE_EXHAUSTED", "QUEUE_FULL")
    assert error.retry_after


@pytest.mark.parametrize("method", ["BestMove", "Analyze"])
def test_grpcs_own_retry_policy_retries_a_refusal(small_server, method):
    # The policy waits for the server's advice; this refusal has none, so the test is quick.
    policy = {
        "maxAttempts": 3,
        "initialBackoff": "0.02s",
        "maxBackoff": "0.02s",
        "backoffMultiplier": 1,
        "retryableStatusCodes": ["INVALID_ARGUMENT"],
    }
    config = json.dumps({"methodConfig": [{"name": [{}], "retryPolicy": policy}]})
    before = small_server.metric("inarow_calls_total", method=method)
    with closing(GrpcCaller(small_server, options=[("grpc.service_config", config)])) as caller:
        refusal(caller, method, depth=0)
    assert small_server.metric("inarow_calls_total", method=method) == before + 3


def test_a_saturated_server_stays_useful_and_ready(small_server, grpc_port):
    shallow = {"position": {"moves": "4453"}, "depth": 2, "time_limit": AMPLE}
    idle = grpc_port("BestMove", **shallow)
    with endless_searches(small_server, 3):
        assert grpc_port("ValidateMove", move={"column": 4}).legal
        assert grpc_port("JudgeGames", games=["44"]).verdicts[0].ply == 2
        health = HealthStub(grpc_port.channel).Check(HealthCheckRequest())
        assert health.status == HealthCheckResponse.SERVING
        assert fetch(f"{small_server.metrics_url}/readyz")[0] == 200
        busy = grpc_port("BestMove", **shallow)
        assert (busy.move, busy.evaluation) == (idle.move, idle.evaluation)
        assert not busy.stats.timed_out
        assert grpc_port("Analyze", **shallow)[-1].stats.depth == 2


def test_an_answer_is_the_same_wherever_it_ran(small_server, grpc_port):
    """A new kind of search starts on a worker, or on the spare thread if none is free. Quick kinds
    then move to the event loop."""
    requests = [
        {"position": {"rules": {"topology": topology}, "moves": "4453"}, **strength}
        for topology in (2, 5)
        for strength in ({"depth": 3}, {"depth": 6}, {"level": "AI_LEVEL_NORMAL", "seed": 7})
    ]

    def answer(request):
        # A machine that stalls three trials in a row sends the search to the full queue.
        for tries_left in reversed(range(3)):
            try:
                found = grpc_port("BestMove", **request, time_limit=AMPLE)
                break
            except RefusedError as error:
                if error.reason != "QUEUE_FULL" or not tries_left:
                    raise
        assert not found.stats.timed_out
        return found.move, found.evaluation

    with endless_searches(small_server, 3):
        beside_the_workers = [answer(request) for request in requests]
    for request, earlier in zip(requests, beside_the_workers, strict=True):
        assert [answer(request) for _ in range(20)] == [earlier] * 20


@pytest.mark.slow
def test_a_burst_beyond_the_event_loop_is_held_back_not_dropped(small_server, grpc_port):
    get_state = grpc_port.channel.unary_unary(path_of("GetState"))
    get_state(b"")
    small_server.process.send_signal(signal.SIGSTOP)
    try:
        calls = [get_state.future(b"") for _ in range(3500)]
    finally:
        small_server.process.send_signal(signal.SIGCONT)
    assert {call.code().name for call in calls} == {"OK"}


def test_the_time_limit_includes_the_wait_in_the_queue(small_server, any_port):
    """The only worker is held for an hour, so an answer shows that the search did not wait."""
    with endless_searches(small_server, 1):
        answer = any_port("BestMove", **MUST_BLOCK | {"time_limit": {"nanos": 50_000_000}})
    assert (answer.stats.timed_out, answer.move.column) == (True, 1)
    assert answer.stats.queued.ToNanoseconds() > 0


@pytest.mark.parametrize("method", ["BestMove", "Analyze"])
def test_cancelling_frees_the_worker(small_server, grpc_port, method):
    cancelled = small_server.metric("inarow_calls_total", method=method, code="CANCELLED")
    call = grpc_port.start(method, **ENDLESS)
    wait_for_load(small_server, 1, 0)
    call.cancel()
    wait_for_load(small_server, 0, 0)
    after = small_server.metric("inarow_calls_total", method=method, code="CANCELLED")
    assert after == cancelled + 1


@pytest.mark.parametrize("method", ["BestMove", "Analyze"])
def test_hanging_up_on_the_web_port_frees_the_worker(small_server, method):
    body = JsonCaller(small_server).encode(request_for(method, **ENDLESS))
    content_type = "application/json"
    if method == "Analyze":
        body, content_type = frame(body), "application/connect+json"
    with connection_to(small_server.web_url) as connection:
        connection.request("POST", path_of(method), body, {"content-type": content_type})
        wait_for_load(small_server, 1, 0)
    wait_for_load(small_server, 0, 0)


def test_a_reader_who_does_not_read_holds_no_worker(small_server):
    # With so small a window, the server cannot write even the first response.
    narrow = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 16)]
    searches = small_server.metric("inarow_search_duration_seconds_count", strength="analysis")
    ended = small_server.metric("inarow_calls_total", method="Analyze")
    with closing(GrpcCaller(small_server, options=narrow)) as caller:
        stream = caller.start("Analyze", depth=6, time_limit=AMPLE)
        wait_until(
            lambda: (
                small_server.metric("inarow_search_duration_seconds_count", strength="analysis")
                == searches + 1
            )
        )
        assert small_server.metric("inarow_workers_busy") == 0
        assert small_server.metric("inarow_calls_total", method="Analyze") == ended
        last = list(stream)[-1]
    assert (last.final, last.stats.depth) == (True, 6)
