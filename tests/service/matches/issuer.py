"""An OpenID Connect issuer on loopback."""

import itertools
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa

AUDIENCE = "inarow-tests"


def new_key(algorithm):
    if algorithm == "RS256":
        return rsa.generate_private_key(65537, 2048)
    return ec.generate_private_key(ec.SECP256R1())


class LoopbackIssuer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.flags = {"oidc_issuer": self.url, "oidc_audience": AUDIENCE}
        self.discovery = {"issuer": self.url, "jwks_uri": f"{self.url}/keys"}
        self.down = False
        self.speaks = threading.Event()
        self.speaks.set()
        self.key_fetches = 0
        self._key_ids = itertools.count()
        self.rotate()

    def rotate(self, algorithm="ES256"):
        """Signs with a new key from now on, and withdraws the old one."""
        self.algorithm, self.key = algorithm, new_key(algorithm)
        self.key_id = f"key-{next(self._key_ids)}"
        public = jwt.get_algorithm_by_name(algorithm).to_jwk(self.key.public_key(), as_dict=True)
        self.key_set = {"keys": [{**public, "kid": self.key_id, "alg": algorithm, "use": "sig"}]}

    def token(self, subject, key=None, algorithm=None, **claims):
        """A claim given as None is left out."""
        now = int(time.time())
        usual = {"iss": self.url, "aud": AUDIENCE, "sub": subject, "iat": now, "exp": now + 3600}
        return jwt.encode(
            {name: value for name, value in (usual | claims).items() if value is not None},
            None if algorithm == "none" else key or self.key,
            algorithm or self.algorithm,
            {"kid": self.key_id},
        )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server
        issuer.speaks.wait()
        documents = {"/.well-known/openid-configuration": issuer.discovery, "/keys": issuer.key_set}
        if issuer.down or self.path not in documents:
            self.send_error(503 if issuer.down else 404)
            return
        issuer.key_fetches += self.path == "/keys"
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(documents[self.path]).encode())

    def log_message(self, *_):
        pass


@contextmanager
def running_issuer():
    with LoopbackIssuer() as issuer:
        thread = threading.Thread(target=issuer.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield issuer
        finally:
            issuer.speaks.set()
            issuer.shutdown()
            thread.join()
