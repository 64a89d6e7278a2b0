"""Calls the web port, in Connect's binary form. Each call in flight takes a connection."""

import asyncio
import math
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import pyqwest
from google.protobuf.message import DecodeError

from inarow.v1 import engine_pb2
from inarow_service.cli.commands.load.credentials import ClientTls
from inarow_service.cli.commands.load.plan import MAX_CONCURRENCY, LoadError
from inarow_service.cli.commands.load.target import CONNECT_SECONDS, SERVICE_PATH, CallError

_BINARY = "application/proto"
_URL = re.compile(
    r"https?://(\[[0-9A-Fa-f:.]+\]|[A-Za-z0-9_.-]+)(:(?P<port>[0-9]{1,5}))?(/[!-~]*)?"
)
_BROKEN = (OSError, pyqwest.ReadError, pyqwest.WriteError, pyqwest.RemoteProtocolError)
_CODE = re.compile(r"[a-z_]{1,24}")


class WebTarget:
    def __init__(self, client: pyqwest.Client, url: str, token: str | None) -> None:
        self._client = client
        self._url = url + SERVICE_PATH
        self._headers = {"content-type": _BINARY}
        if token:
            self._headers["authorization"] = f"Bearer {token}"

    async def best_move(self, request: bytes, deadline: float) -> engine_pb2.BestMoveResponse:
        answer = engine_pb2.BestMoveResponse()
        await self._call("BestMove", request, deadline, answer)
        return answer

    async def describe(self) -> engine_pb2.DescribeRulesResponse:
        answer = engine_pb2.DescribeRulesResponse()
        await self._call("DescribeRules", b"", CONNECT_SECONDS, answer)
        return answer

    async def _call(
        self,
        method: str,
        request: bytes,
        deadline: float,
        answer: engine_pb2.BestMoveResponse | engine_pb2.DescribeRulesResponse,
    ) -> None:
        headers = self._headers | {
            "connect-timeout-ms": str(math.ceil(deadline * 1000)),
            "content-length": str(len(request)),  # pyqwest leaves out a 0, which the server wants
        }
        try:
            async with asyncio.timeout(deadline):
                response = await self._client.post(f"{self._url}/{method}", headers, request)
        except TimeoutError:
            raise CallError("DEADLINE_EXCEEDED", "no answer in time") from None
        except _BROKEN as error:
            raise CallError("UNAVAILABLE", " ".join(str(error).split())) from None
        if response.status == 200 and response.headers.get("content-type") == _BINARY:
            with suppress(DecodeError):
                answer.ParseFromString(response.content)
                return
        raise CallError(_code_of(response), f"HTTP status {response.status}")


def _code_of(response: pyqwest.FullResponse) -> str:
    """An error of a proxy's own has no code."""
    with suppress(ValueError):
        match response.json():
            case {"code": str(code)} if _CODE.fullmatch(code):
                return code.upper()
    return f"HTTP_{response.status}"


def checked_url(url: str, tls: ClientTls | None) -> str:
    found = _URL.fullmatch(url)
    if not found or int(found["port"] or 0) > 65535 or set(url) & set("?#"):
        raise LoadError("--web-url: write http[s]://HOST[:PORT][/PREFIX]")
    if tls and not url.startswith("https:"):
        raise LoadError("the TLS flags need a --web-url that begins with https://")
    return url.rstrip("/")


@asynccontextmanager
async def open_web_target(
    url: str, tls: ClientTls | None, token: str | None
) -> AsyncIterator[WebTarget]:
    ca, cert, key = tls or (None, None, None)
    async with pyqwest.HTTPTransport(
        tls_ca_cert=ca,
        tls_include_system_certs=ca is None and url.startswith("https:"),
        tls_cert=cert,
        tls_key=key,
        pool_max_idle_per_host=MAX_CONCURRENCY,
        use_system_dns=True,
        follow_redirects=False,  # load goes only where the command line sends it
        enable_otel=False,
    ) as transport:
        yield WebTarget(pyqwest.Client(transport), url, token)
