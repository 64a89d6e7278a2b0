"""TLS and the bearer token, read once at start-up and shared by both API ports."""

import hashlib
import re
import ssl
from dataclasses import dataclass
from pathlib import Path

import grpc

from inarow_service.api.errors import ServiceError
from inarow_service.startup import StartupError

_TOKEN = re.compile(rb"[!-~]+")


@dataclass(frozen=True)
class Tls:
    grpc_credentials: grpc.ServerCredentials
    web_context: ssl.SSLContext


def load_tls(cert: Path | None, key: Path | None, client_ca: Path | None) -> Tls | None:
    if cert is None or key is None:
        return None
    chain, secret = _read(cert, "--tls-cert"), _read(key, "--tls-key")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    try:
        # Without a password, an encrypted key would make OpenSSL prompt for one.
        context.load_cert_chain(cert, key, password="")
    except ssl.SSLError:
        raise StartupError(
            "--tls-cert and --tls-key: give a PEM certificate and its own unencrypted PEM key"
        ) from None
    authorities = None
    if client_ca is not None:
        authorities = _read(client_ca, "--tls-client-ca")
        context.verify_mode = ssl.CERT_REQUIRED
        try:
            context.load_verify_locations(client_ca)
        except ssl.SSLError:
            raise StartupError("--tls-client-ca: the file holds no PEM certificate") from None
    credentials = grpc.ssl_server_credentials(
        [(secret, chain)], authorities, require_client_auth=authorities is not None
    )
    return Tls(credentials, context)


class BearerTokens:
    """The tokens in a file, one a line, so that an old and a new one can overlap."""

    def __init__(self, path: Path) -> None:
        lines = _read(path, "--token-file").removeprefix(b"\xef\xbb\xbf").splitlines()
        tokens = [line.strip() for line in lines if line.strip()]
        if not tokens or not all(map(_TOKEN.fullmatch, tokens)):
            raise StartupError("--token-file: write one token a line, in ASCII with no spaces")
        # Comparing digests takes a time that tells nothing about the tokens.
        self._digests = {hashlib.sha256(token).digest() for token in tokens}

    def check(self, authorization: str | None) -> str:
        """Returns a name for the token that does not give it away."""
        scheme, _, token = (authorization or "").partition(" ")
        if scheme.lower() != "bearer":
            raise ServiceError(
                grpc.StatusCode.UNAUTHENTICATED,
                "TOKEN_MISSING",
                'This server wants a token. Send the header "authorization: Bearer TOKEN".',
            )
        digest = hashlib.sha256(token.strip().encode(errors="replace")).digest()
        if digest not in self._digests:
            raise ServiceError(
                grpc.StatusCode.UNAUTHENTICATED,
                "TOKEN_INVALID",
                "The bearer token is not one of this server's. Ask its operator for one.",
            )
        return digest[:8].hex()


def _read(path: Path, flag: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise StartupError(f"{flag}: cannot read {path}: {error.strerror}") from None
