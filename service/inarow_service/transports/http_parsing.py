"""Reads HTTP/1.1 requests so that no byte of a body is dropped in silence.

An empty binary body is a valid request about the empty board, so a lost body gets a confident
answer to the wrong question. uvicorn's parser, llhttp, loses one in two ways:

- It takes whatever follows an `Upgrade` header's request head for the new protocol. Java's
  HttpClient and `curl --http2` offer `h2c` on every plaintext request.
- As uvicorn sets it up, it skips the bytes past `Content-Length` on a closing connection.

uvicorn's other parser, h11, has no trouble with an upgrade, but is written in Python and slower.
"""

from typing import Any

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_MALFORMED = "This is no HTTP/1.1 request, or its body is longer than its content-length.\n"


class WholeBodyProtocol(HttpToolsProtocol):
    """Declines every offer to upgrade, as RFC 9110 allows, and serves the request as it is."""

    def connection_made(self, transport: Any) -> None:  # noqa: ANN401
        super().connection_made(transport)
        self.parser = HttpRequestParser(self)  # without uvicorn's leniency

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while True:
            try:
                self.parser.feed_data(data)
                return
            except HttpParserUpgrade as upgrade:
                if self.parser.get_method() == b"CONNECT":
                    break
                data = self._head_without_upgrade() + data[upgrade.args[0] :]
                self.parser = HttpRequestParser(self)
            except HttpParserError:
                break
        self.send_400_response(_MALFORMED)

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def _head_without_upgrade(self) -> bytes:
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        return b"\r\n".join(lines) + b"\r\n\r\n"
