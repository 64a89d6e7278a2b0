"""Listening addresses: reading them, and claiming them."""

import errno
import ipaddress
import os
import re
import socket
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

DEFAULT_GRPC_ADDRESS = "127.0.0.1:50051"
DEFAULT_WEB_ADDRESS = "127.0.0.1:50080"
DEFAULT_METRICS_ADDRESS = "127.0.0.1:9464"

_HOST_AND_PORT = re.compile(r"(?:\[([0-9A-Fa-f:.]+)\]|([A-Za-z0-9_.-]+)):([0-9]{1,5})")
_BACKLOG = 2048


@dataclass(frozen=True)
class TcpAddress:
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _HOST_AND_PORT.fullmatch(text)
        if not match or int(match[3]) > 65535:
            raise ValueError("write HOST:PORT, such as 127.0.0.1:8080, 0.0.0.0:8080 or [::]:8080")
        return cls(match[1] or match[2], int(match[3]))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_local(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def dialable(self) -> Self:
        """Where a client on this machine finds a server that listens here."""
        return replace(self, host={"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host))

    def of(self, bound: socket.socket) -> Self:
        """With the port that was chosen for port 0."""
        return replace(self, port=bound.getsockname()[1])

    def listen(self, *, shared: bool = False) -> socket.socket:
        found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        # Of a name's addresses, IPv4 is the one that every client tries.
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        both_stacks = self.host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(
            address, family=family, backlog=_BACKLOG, reuse_port=shared, dualstack_ipv6=both_stacks
        )

    def reserve(self) -> socket.socket:
        """Holds a free port for shared listeners, without taking any of their connections."""
        with self.listen() as probe:
            family, address = probe.family, probe.getsockname()
        holder = socket.socket(family)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        # On, to get past a former server's closing connections. Then off, so that another
        # server's probe fails even while nothing listens here.
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(address)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)
        return holder

    def check_free(self) -> None:
        self.listen().close()


@dataclass(frozen=True)
class UnixAddress:
    path: Path

    def __str__(self) -> str:
        return f"unix:{self.path}"

    @property
    def is_local(self) -> bool:
        return True

    def dialable(self) -> Self:
        return self

    def check_free(self) -> None:
        """gRPC replaces any socket file, even that of a live server. Only a stale one may go."""
        with socket.socket(socket.AF_UNIX) as probe:
            if not self.path.is_socket():
                probe.bind(str(self.path))
                self.path.unlink()
                return
            probe.setblocking(False)
            if probe.connect_ex(str(self.path)) != errno.ECONNREFUSED:
                raise OSError(errno.EADDRINUSE, os.strerror(errno.EADDRINUSE))


def parse_grpc_address(text: str) -> TcpAddress | UnixAddress:
    if not text.startswith("unix:"):
        return TcpAddress.parse(text)
    if path := text.removeprefix("unix:").removeprefix("//"):
        return UnixAddress(Path(path))
    raise ValueError("write unix:PATH, such as unix:/run/inarow.sock")


def parse_optional_address(text: str) -> TcpAddress | None:
    return None if text.lower() == "off" else TcpAddress.parse(text)
