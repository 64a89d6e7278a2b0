"""A gRPC server that follows a script, for faults that a real one cannot be made to have on cue."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import grpc
from google.protobuf.message_factory import GetMessageClass
from google.rpc import status_pb2

from inarow.v1 import engine_pb2, match_pb2

HANG = object()


@dataclass
class Fail:
    code: grpc.StatusCode
    message: str = "scripted"
    details: bytes | None = None


AWAY, BUSY = Fail(grpc.StatusCode.UNAVAILABLE), Fail(grpc.StatusCode.RESOURCE_EXHAUSTED)
HEARTBEAT = match_pb2.WatchMatchResponse()


def change(version):
    return match_pb2.WatchMatchResponse(match=match_pb2.Match(version=version))


def explained(code, *details):
    status = status_pb2.Status(code=code.value[0], message="scripted")
    for detail in details:
        status.details.add().Pack(detail)
    return Fail(code, details=status.SerializeToString())


class ScriptedServer(grpc.GenericRpcHandler):
    """Each call takes the next list from `script`, and sends its responses, a Fail or HANG."""

    def __init__(self):
        self.script, self.requests, self.headers = [], [], []
        self.hanging, self.caller_left = threading.Event(), threading.Event()
        self._server = grpc.server(ThreadPoolExecutor(4), handlers=[self])
        self.grpc_address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        self._server.start()

    def stop(self):
        self._server.stop(None).wait()

    def service(self, details):
        method = next(
            method
            for file in (engine_pb2, match_pb2)
            for service in file.DESCRIPTOR.services_by_name.values()
            for method in service.methods
            if details.method == f"/{service.full_name}/{method.name}"
        )
        return grpc.unary_stream_rpc_method_handler(
            self._answer,
            GetMessageClass(method.input_type).FromString,
            lambda response: response.SerializeToString(),
        )

    def _answer(self, request, context):
        self.requests.append(request)
        self.headers.append(dict(context.invocation_metadata()))
        for step in self.script.pop(0):
            if step is HANG:
                context.add_callback(self.caller_left.set)
                self.hanging.set()
                self.caller_left.wait(120)
            elif isinstance(step, Fail):
                trailers = [("grpc-retry-pushback-ms", "1")]
                if step.details:
                    trailers.append(("grpc-status-details-bin", step.details))
                context.set_trailing_metadata(trailers)
                context.abort(step.code, step.message)
            else:
                yield step
