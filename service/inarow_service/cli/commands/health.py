"""`inarow health`, for probes that run a command."""

import os
from typing import Annotated

import typer

from inarow_service.transports import addresses
from inarow_service.transports.addresses import TcpAddress, UnixAddress


def register(app: typer.Typer) -> None:
    app.command()(health)


def health(
    grpc_address: Annotated[
        str,
        typer.Option(
            envvar="INAROW_GRPC_ADDRESS", metavar="ADDRESS", help="Ask this port's health service."
        ),
    ] = addresses.DEFAULT_GRPC_ADDRESS,
    metrics_address: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Ask /readyz on this port instead, which needs no certificate. With"
            " INAROW_TLS_CERT set, the default is the server's INAROW_METRICS_ADDRESS.",
        ),
    ] = None,
    timeout: Annotated[float, typer.Option(min=0.001, max=3600, help="Seconds to wait.")] = 3.0,
) -> None:
    """Exit with 0 if the server is ready, else with 1."""
    if metrics_address is None and os.environ.get("INAROW_TLS_CERT"):
        default = addresses.DEFAULT_METRICS_ADDRESS
        metrics_address = os.environ.get("INAROW_METRICS_ADDRESS") or default
    try:
        if metrics_address is None:
            problem = _ask_grpc(addresses.parse_grpc_address(grpc_address).dialable(), timeout)
        elif address := addresses.parse_optional_address(metrics_address):
            problem = _ask_http(address.dialable(), timeout)
        else:
            problem = "a server with TLS is probed on its metrics port, which is off"
    except ValueError as error:
        problem = f"bad address: {error}"
    if problem:
        typer.echo(f"not ready: {problem}", err=True)
        raise typer.Exit(1)
    typer.echo("ready")


def _ask_grpc(address: TcpAddress | UnixAddress, timeout: float) -> str | None:
    import grpc
    from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

    with grpc.insecure_channel(str(address), [("grpc.enable_http_proxy", 0)]) as channel:
        check = channel.unary_unary(
            "/grpc.health.v1.Health/Check",
            HealthCheckRequest.SerializeToString,
            HealthCheckResponse.FromString,
        )
        try:
            response = check(HealthCheckRequest(), timeout=timeout)
        except grpc.RpcError as error:
            return f"no answer from {address} ({error.code().name})"
    return None if response.status == HealthCheckResponse.SERVING else f"{address} is stopping"


def _ask_http(address: TcpAddress, timeout: float) -> str | None:
    from contextlib import closing
    from http.client import HTTPConnection, HTTPException

    with closing(HTTPConnection(address.host, address.port, timeout=timeout)) as connection:
        try:
            connection.request("GET", "/readyz")
            status = connection.getresponse().status
        except (OSError, HTTPException) as error:
            return f"no answer from {address} ({type(error).__name__})"
    return None if status == 200 else f"{address}/readyz answered {status}"
