"""What a supervisor and a member say to each other, as pickles on a socket that only they hold.

    supervisor                      member
    Assignment                 ->
                               <-   Ready, or a StartupError
    Order.REPORT               ->
                               <-   a list of Metric
    Order.DRAIN, Order.STOP    ->

Either side knows of the other's death by the end of the stream.
"""

import asyncio
import pickle
import socket
from enum import Enum, auto
from typing import NamedTuple, Self

from inarow_service.server.settings import Settings

_LENGTH_BYTES = 4


class Assignment(NamedTuple):
    number: int
    settings: Settings


class Ready(NamedTuple):
    cpu_build: str


class Order(Enum):
    REPORT = auto()
    DRAIN = auto()
    STOP = auto()  # with no drain delay


class Link:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    @classmethod
    async def over(cls, end: socket.socket) -> Self:
        return cls(*await asyncio.open_connection(sock=end))

    def send(self, message: object) -> None:
        if not self._writer.is_closing():
            data = pickle.dumps(message)
            self._writer.write(len(data).to_bytes(_LENGTH_BYTES) + data)

    async def receive(self) -> object:
        """None once the other side has gone."""
        try:
            length = int.from_bytes(await self._reader.readexactly(_LENGTH_BYTES))
            return pickle.loads(await self._reader.readexactly(length))
        except (asyncio.IncompleteReadError, ConnectionError):
            return None

    def close(self) -> None:
        self._writer.close()
