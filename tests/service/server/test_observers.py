"""Traces, as a collector receives them, and the access log."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import grpc
import pytest
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as otlp
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2_grpc as otlp_grpc

from tests.servers import running_server
from tests.service.callers import ENDLESS, GrpcCaller, JsonCaller, refusal
from tests.service.engine.test_overload import wait_for_load
from tests.service.server.test_lifecycle import failed_start

TRACE, PARENT = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
SAMPLED = {"traceparent": f"00-{TRACE}-{PARENT}-01"}
UNSAMPLED = {"traceparent": f"00-{TRACE}-{PARENT}-00"}


@contextmanager
def http_collector(received):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            received.extend(otlp.ExportTraceServiceRequest.FromString(body).resource_spans)
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@contextmanager
def grpc_collector(received):
    class Service(otlp_grpc.TraceServiceServicer):
        def Export(self, request, context):  # noqa: N802
            received.extend(request.resource_spans)
            return otlp.ExportTraceServiceResponse()

    server = grpc.server(ThreadPoolExecutor(1))
    otlp_grpc.add_TraceServiceServicer_to_server(Service(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield port
    finally:
        server.stop(None)


def attributes(message):
    return {each.key: each.value.string_value for each in message.attributes}


def events(server):
    return [json.loads(line)["event"] for line in server.log_lines]


@pytest.mark.parametrize(
    ("collector", "kind", "variables", "service"),
    [
        (http_collector, GrpcCaller, {}, "inarow"),
        (
            grpc_collector,
            JsonCaller,
            {"OTEL_EXPORTER_OTLP_PROTOCOL": "grpc", "OTEL_SERVICE_NAME": "referee"},
            "referee",
        ),
    ],
)
def test_a_call_joins_its_callers_trace_with_queue_and_search_apart(
    collector, kind, variables, service
):
    received = []
    with collector(received) as port:
        env = variables | {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{port}"}
        with (
            running_server("--workers=1", "--no-book", env=env) as server,
            closing(GrpcCaller(server)) as other,
            closing(kind(server)) as caller,
        ):
            blocking = other.start("BestMove", headers=UNSAMPLED, **ENDLESS)
            wait_for_load(server, 1, 0)
            waiting = ENDLESS | {"time_limit": {"nanos": 300_000_000}}
            stats = caller("BestMove", headers=SAMPLED | {"tracestate": "%%"}, **waiting).stats
            blocking.cancel()
            refusal(caller, "GetMatch", headers={"traceparent": "nonsense"})
    assert events(server) == ["ready", "stopping", "stopped"]
    assert {attributes(batch.resource)["service.name"] for batch in received} == {service}

    spans = [span for batch in received for scope in batch.scope_spans for span in scope.spans]
    *phases, call, failed = spans
    assert (call.trace_id.hex(), call.parent_span_id.hex()) == (TRACE, PARENT)
    assert (call.name, call.status.code) == ("inarow.v1.EngineService/BestMove", 0)
    assert {phase.parent_span_id for phase in phases} == {call.span_id}
    for name, reported in (("queue", stats.queued), ("search", stats.elapsed)):
        own = [phase for phase in phases if phase.name == name]
        lasted = sum(phase.end_time_unix_nano - phase.start_time_unix_nano for phase in own)
        assert lasted == pytest.approx(reported.ToNanoseconds(), abs=1000)
    assert call.start_time_unix_nano <= phases[0].start_time_unix_nano
    assert (failed.parent_span_id, failed.status.code) == (b"", failed.status.STATUS_CODE_ERROR)
    assert attributes(failed)["rpc.response.status_code"] == "UNIMPLEMENTED"


@pytest.mark.slow
def test_a_silent_collector_holds_up_neither_calls_nor_the_exit():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        env = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}",
            "OTEL_EXPORTER_OTLP_TIMEOUT": "3600000",
            "OTEL_BSP_SCHEDULE_DELAY": "1",
        }
        with running_server("--no-book", env=env) as server:
            assert all(JsonCaller(server)("GetState") for _ in range(20))
    assert server.process.returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "variable", ["OTEL_TRACES_EXPORTER", "OTEL_EXPORTER_OTLP_PROTOCOL", "OTEL_PROPAGATORS"]
)
def test_a_bad_variable_stops_start_up(variable):
    line = failed_start(env={"OTEL_TRACES_EXPORTER": "otlp", variable: "pigeon"})
    assert line.startswith("inarow: ")
    assert "OTEL_" in line


def test_the_access_log_has_each_call_and_none_of_its_text():
    flags = ["--access-log", "--trusted-proxy=127.0.0.1", "--no-book"]
    headers = SAMPLED | {"x-forwarded-for": "192.0.2.7", "inarow-caller": "hunter2"}
    with running_server(*flags) as server, closing(GrpcCaller(server)) as caller:
        stats = caller("Analyze", depth=4, headers=headers)[-1].stats
        junk = dict.fromkeys(headers, 'hunter2", "level": "')
        refusal(JsonCaller(server), "GetState", position={"moves": "hunter2"}, headers=junk)
    assert events(server) == ["ready", "call", "call", "stopping", "stopped"]
    assert "hunter2" not in "".join(server.log_lines)
    served, refused = map(json.loads, server.log_lines[1:3])
    told = ("method", "code", "port", "address", "trace_id")
    assert [*map(served.get, told)] == ["Analyze", "OK", "grpc", "192.0.2.7", TRACE]
    assert [*map(refused.get, told)] == ["GetState", "INVALID_ARGUMENT", "web", "127.0.0.1", None]
    assert served["search_ms"] == pytest.approx(stats.elapsed.ToNanoseconds() / 1e6, abs=0.002)
    assert served["duration_ms"] > served["search_ms"] + served["queue_ms"]
    assert served["caller"] != refused["caller"]
