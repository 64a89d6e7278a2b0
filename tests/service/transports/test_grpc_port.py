import pytest
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)


@pytest.mark.parametrize(
    ("service", "status"),
    [
        ("", "SERVING"),
        ("inarow.v1.EngineService", "SERVING"),
        ("inarow.v1.MatchService", "NOT_SERVING"),
    ],
)
def test_health(grpc_port, service, status):
    answer = HealthStub(grpc_port.channel).Check(HealthCheckRequest(service=service))
    assert answer == HealthCheckResponse(status=status)


def test_reflection_describes_the_api_and_its_errors(grpc_port):
    database = ProtoReflectionDescriptorDatabase(grpc_port.channel)
    assert {"inarow.v1.EngineService", "grpc.health.v1.Health"} <= set(database.get_services())
    pool = DescriptorPool(database)
    methods = pool.FindServiceByName("inarow.v1.EngineService").methods_by_name
    assert {"GetState", "BestMove", "Analyze", "RankMoves"} <= set(methods)
    assert "reason" in pool.FindMessageTypeByName("google.rpc.ErrorInfo").fields_by_name
