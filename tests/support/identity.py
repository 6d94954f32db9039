"""An OpenID Connect provider on loopback, which signs in whoever is named in `next_user`."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey


@contextmanager
def identity_provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.key = RSAKey.generate_key(2048, {"kid": "only"})
        server.next_user, server.codes = None, {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, asked = self.server.url, urlsplit(self.path)
        if asked.path == "/authorize":
            self._authorize(dict(parse_qsl(asked.query)))
        elif asked.path == "/keys":
            self._reply({"keys": [self.server.key.as_dict(private=False)]})
        else:
            self._reply(
                {
                    "issuer": url,
                    "authorization_endpoint": f"{url}/authorize",
                    "token_endpoint": f"{url}/token",
                    "jwks_uri": f"{url}/keys",
                    "id_token_signing_alg_values_supported": ["RS256"],
                }
            )

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        claims = self.server.codes.pop(form["code"])
        token = jwt.encode({"alg": "RS256", "kid": "only"}, claims, self.server.key)
        self._reply({"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def _authorize(self, query):
        now, code = int(time.time()), f"code-{query['state']}"
        self.server.codes[code] = {
            "iss": self.server.url,
            "aud": query["client_id"],
            "nonce": query["nonce"],
            "iat": now,
            "exp": now + 3600,
            "sub": self.server.next_user,
            "email": self.server.next_user,
            "email_verified": True,
        }
        back = urlencode({"code": code, "state": query["state"]})
        self.send_response(302)
        self.send_header("Location", f"{query['redirect_uri']}?{back}")
        self.end_headers()

    def _reply(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())
