"""Picks the port that the flags name."""

from contextlib import AbstractAsyncContextManager

from inarow_service.cli.commands.load.credentials import ClientTls
from inarow_service.cli.commands.load.grpc_target import open_grpc_target
from inarow_service.cli.commands.load.plan import LoadError
from inarow_service.cli.commands.load.target import Target
from inarow_service.cli.commands.load.web_target import checked_url, open_web_target
from inarow_service.transports.addresses import DEFAULT_GRPC_ADDRESS, parse_grpc_address


def destination(
    grpc_address: str,
    web_url: str | None,
    connections: int,
    tls: ClientTls | None,
    token: str | None,
) -> tuple[str, AbstractAsyncContextManager[Target]]:
    """Its name for the report, and the means to connect."""
    if web_url is not None:
        if grpc_address != DEFAULT_GRPC_ADDRESS or connections != 1:
            raise LoadError("--web-url goes with neither --grpc-address nor --connections")
        url = checked_url(web_url, tls)
        return url, open_web_target(url, tls, token)
    try:
        address = str(parse_grpc_address(grpc_address).dialable())
    except ValueError as error:
        raise LoadError(f"--grpc-address: {error}") from None
    return address, open_grpc_target(address, connections, tls, token)
