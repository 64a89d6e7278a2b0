"""A grpc.aio server on uvloop whose ValidateMove does nothing. It prints its port."""

import grpc
import uvloop

from inarow.v1 import engine_pb2


async def validate_move(request: object, context: object) -> engine_pb2.ValidateMoveResponse:
    return engine_pb2.ValidateMoveResponse()


async def serve() -> None:
    handler = grpc.unary_unary_rpc_method_handler(
        validate_move,
        engine_pb2.ValidateMoveRequest.FromString,
        engine_pb2.ValidateMoveResponse.SerializeToString,
    )
    service = grpc.method_handlers_generic_handler(
        "inarow.v1.EngineService", {"ValidateMove": handler}
    )
    server = grpc.aio.server(handlers=[service])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(port, flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(serve())
