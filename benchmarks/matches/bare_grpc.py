"""Just enough of a gRPC client to keep a server busy.

grpcio's Python client costs as much for each call as the server does, so it would measure itself.
h2load is fast, but can send only one body, and every move needs its own.
"""

import asyncio
import struct
from collections.abc import Callable

_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_DATA, _HEADERS, _RESET, _SETTINGS, _PING, _GOAWAY, _WINDOW_UPDATE = 0, 1, 3, 4, 6, 7, 8
_END_STREAM = _ACK = 1
_END_HEADERS = 4
_INITIAL_WINDOW_SIZE = 4
_HUGE_WINDOW = 2**31 - 1 - 65_535  # more than a run receives, so it is never topped up

# Gets each response message, and None if the call ends with none.
Receiver = Callable[[bytes | None], None]


class BareChannel(asyncio.Protocol):
    """Its requests are small and it waits for answers, so it ignores the server's flow control."""

    _transport: asyncio.WriteTransport

    def __init__(self) -> None:
        self._receivers: dict[int, Receiver] = {}
        self._partial: dict[int, bytes] = {}  # by stream, once it has had data
        self._header_blocks: dict[str, bytes] = {}
        self._next_stream = 1
        self._unread = b""
        self._unsent: list[bytes] = []

    @classmethod
    async def connect(cls, address: str) -> "BareChannel":
        host, port = address.rsplit(":", 1)
        _, channel = await asyncio.get_running_loop().create_connection(cls, host, int(port))
        return channel

    async def call(self, path: str, request: bytes) -> bytes:
        answer: asyncio.Future[bytes | None] = asyncio.get_running_loop().create_future()
        self.start(path, request, answer.set_result)
        if (response := await answer) is None:
            raise RuntimeError(f"{path} failed")
        return response

    def start(self, path: str, request: bytes, receiver: Receiver) -> None:
        stream, self._next_stream = self._next_stream, self._next_stream + 2
        self._receivers[stream] = receiver
        if path not in self._header_blocks:
            self._header_blocks[path] = _header_block(path)
        self._send(_HEADERS, _END_HEADERS, stream, self._header_blocks[path])
        self._send(_DATA, _END_STREAM, stream, struct.pack(">BI", 0, len(request)) + request)

    def close(self) -> None:
        self._receivers.clear()
        self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport  # type: ignore[assignment]
        self._transport.write(_PREFACE)
        self._send(_SETTINGS, 0, 0, struct.pack(">HI", _INITIAL_WINDOW_SIZE, _HUGE_WINDOW))
        self._send(_WINDOW_UPDATE, 0, 0, struct.pack(">I", _HUGE_WINDOW))

    def connection_lost(self, exc: Exception | None) -> None:
        for stream in list(self._receivers):
            self._end(stream)

    def data_received(self, data: bytes) -> None:
        data, start = self._unread + data, 0
        while len(data) - start >= 9:
            head, flags, stream = struct.unpack_from(">IBI", data, start)
            end = start + 9 + (head >> 8)
            if end > len(data):
                break
            self._on_frame(head & 0xFF, flags, stream, data[start + 9 : end])
            start = end
        self._unread = data[start:]

    def _on_frame(self, kind: int, flags: int, stream: int, payload: bytes) -> None:
        if kind == _DATA and stream in self._receivers:
            data = self._partial.get(stream, b"") + payload
            while len(data) >= 5 and len(data) >= (end := 5 + int.from_bytes(data[1:5])):
                self._receivers[stream](data[5:end])
                data = data[end:]
            self._partial[stream] = data
        elif kind == _RESET or (kind == _HEADERS and flags & _END_STREAM):
            self._end(stream)
        elif kind in (_SETTINGS, _PING) and not flags & _ACK:
            self._send(kind, _ACK, 0, payload if kind == _PING else b"")
        elif kind == _GOAWAY:
            self._transport.close()

    def _end(self, stream: int) -> None:
        receiver = self._receivers.pop(stream, None)
        if self._partial.pop(stream, None) is None and receiver is not None:
            receiver(None)

    def _send(self, kind: int, flags: int, stream: int, payload: bytes) -> None:
        if not self._unsent:
            asyncio.get_running_loop().call_soon(self._flush)
        self._unsent.append(struct.pack(">IBI", len(payload) << 8 | kind, flags, stream) + payload)

    def _flush(self) -> None:
        if not self._transport.is_closing():
            self._transport.write(b"".join(self._unsent))
        self._unsent.clear()


def _header_block(path: str) -> bytes:
    """HPACK literals, which need no table."""
    headers = {
        ":method": "POST",
        ":scheme": "http",
        ":path": path,
        ":authority": "localhost",
        "content-type": "application/grpc",
        "te": "trailers",
    }
    return b"".join(
        bytes([0, len(name)]) + name.encode() + bytes([len(value)]) + value.encode()
        for name, value in headers.items()
    )
