"""Reads the caller's TLS files and bearer token, and says what is wrong with them."""

import ssl
from pathlib import Path
from typing import NamedTuple

from inarow_service.cli.commands.load.plan import LoadError


class ClientTls(NamedTuple):
    """PEM texts. Without `ca`, the usual authorities are trusted."""

    ca: bytes | None
    cert: bytes | None
    key: bytes | None


def read_tls(
    wanted: bool, ca: Path | None, cert: Path | None, key: Path | None
) -> ClientTls | None:
    if not (wanted or ca or cert or key):
        return None
    if (cert is None) != (key is None):
        raise LoadError("--tls-cert and --tls-key go together")
    texts = ClientTls(_read("--tls-ca", ca), _read("--tls-cert", cert), _read("--tls-key", key))
    # A client would only report that the connection failed.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if ca:
            context.load_verify_locations(ca)
    except ssl.SSLError:
        raise LoadError(f"--tls-ca {ca} holds no PEM certificate") from None
    try:
        if cert:
            context.load_cert_chain(cert, key, password="")
    except ssl.SSLError:
        raise LoadError(
            "--tls-cert and --tls-key must be a PEM certificate and its unencrypted key"
        ) from None
    return texts


def read_token(path: Path | None) -> str | None:
    """The first, since a server's file may list several."""
    content = _read("--token-file", path)
    if content is None:
        return None
    token = content.decode("utf-8-sig", errors="replace").strip().partition("\n")[0].strip()
    if not (token and token.isascii() and token.isprintable()):
        raise LoadError(f"--token-file {path} must begin with a token in printable ASCII")
    return token


def _read(flag: str, path: Path | None) -> bytes | None:
    try:
        return path.read_bytes() if path else None
    except OSError as error:
        raise LoadError(f"cannot read {flag} {path}: {error.strerror}") from None
