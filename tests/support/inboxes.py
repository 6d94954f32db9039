"""A mail server and a web server on loopback, which keep what they are sent."""

import json
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socket import socket

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from howoften.data.monitor.delivery.addresses import MailServer, save_mail_server

SENDER = "reports@agency.example"
PASSWORD = "hunter2 %41/@:?&#+"


def unused_port():
    with socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Mailbox:
    def __init__(self):
        self.port, self.mails, self.refusals = unused_port(), [], {}
        self.before_taking = lambda: None
        """Called for each recipient, before the message itself is sent."""

    async def handle_RCPT(self, server, _session, envelope, address, _options):
        await server.loop.run_in_executor(None, self.before_taking)
        envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, _server, _session, envelope):
        mail = message_from_bytes(envelope.content, policy=policy.default)
        mail.recipients = envelope.rcpt_tos
        self.mails.append(mail)
        return "250 OK"

    def to(self, address):
        return [each for each in self.mails if address in each.recipients]

    def use(self, **changes):
        server = MailServer("127.0.0.1", self.port, SENDER, password=PASSWORD, encrypted=False)
        save_mail_server(server._replace(**changes))


def text_of(mail):
    return mail.get_body(("plain",)).get_content().replace("\r\n", "\n")


@contextmanager
def mailbox(**options):
    """Saved as the mail server."""

    def sign_in(_server, _session, _envelope, _mechanism, given):
        right = (given.login.decode(), given.password.decode()) == (SENDER, PASSWORD)
        return AuthResult(success=right, handled=False)

    box = Mailbox()
    server = Controller(
        box,
        "127.0.0.1",
        box.port,
        authenticator=sign_in,
        auth_require_tls=False,
        ready_timeout=60,
        **options,
    )
    server.start()
    try:
        box.use()
        yield box
    finally:
        server.stop()


class Hook(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Posts)
        self.posts, self.paths, self.tries, self.status = [], [], 0, 200
        self.before_answering = lambda: None
        self.url = f"http://127.0.0.1:{self.server_port}/hooks/s3cret?key=t0ken"

    def handle_error(self, *_):
        """A sender that was killed leaves a broken connection."""


class _Posts(BaseHTTPRequestHandler):
    def do_POST(self):
        hook = self.server
        post = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        hook.tries += 1
        if hook.status == 200:
            hook.posts.append(post)
            hook.paths.append(self.path)
        hook.before_answering()
        self.send_response(hook.status)
        self.send_header("Location", "/sign-in")
        self.end_headers()
        self.wfile.write(b"ok" if hook.status == 200 else f"No such hook: {self.path}".encode())

    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def webhook(tls=None):
    with Hook() as hook:
        if tls:
            hook.socket = tls.wrap_socket(hook.socket, server_side=True)
        threading.Thread(target=hook.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield hook
        finally:
            hook.shutdown()
