"""Loopback servers that stand in for the providers, for their real SDKs to talk to."""

import json
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-test-0123456789abcdefSECRET"
DROP = None
"""As a reply: close the connection without a word."""
MODELS = {"data": [{"id": "nomic-embed-text"}, {"id": "Llama3:8b-q4_K_M"}]}


class Call(NamedTuple):
    method: str
    path: str
    headers: object
    body: object


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        raw = self.rfile.read(length := int(self.headers.get("Content-Length", 0)))
        reply = DROP
        if len(raw) == length:
            call = Call(self.command, self.path, self.headers, json.loads(raw or "null"))
            self.server.calls.append(call)
            reply = self.server.reply(call)
        if reply is DROP:
            self.close_connection = True
            return
        status, body, headers = (*reply, {})[:3]
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Loopback(ThreadingHTTPServer):
    """`reply(call)` gives `(status, body)`, `(status, body, headers)` or `DROP`."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, *_):
        """Clients are killed in mid-call on purpose."""

    def stop(self):
        with suppress(OSError):  # Wakes the serving thread at once, where the system allows it.
            self.socket.shutdown(socket.SHUT_RDWR)
        self.shutdown()
        self.server_close()


class ModelApi(Loopback):
    """Gives each of `script` once, and then `usual`. Either may be a function of the call."""

    def __init__(self):
        super().__init__()
        self.script = []
        self.usual = (200, openai_reply())

    def reply(self, call):
        reply = self.script.pop(0) if self.script else self.usual
        return reply(call) if callable(reply) else reply


def openai_reply(text="Norvik is a solid pick.", **fields):
    """It costs $0.022 on gpt-6.2-sol: one search, 5,000 tokens in and 200 out."""
    link = {"type": "url_citation", "url": "https://guide.example/a", "title": "Guide"}
    found = [{"type": "url", "url": f"https://guide.example/{page}"} for page in "ab"]
    search = {"type": "search", "sources": found}
    return {
        "status": "completed",
        "model": "gpt-6.2-sol",
        "output": [
            {"type": "web_search_call", "status": "completed", "action": search},
            message({"type": "output_text", "text": text, "annotations": [link]}),
        ],
        "usage": {"input_tokens": 5000, "output_tokens": 200},
    } | fields


def chat_reply(text="Norvik is a solid pick.", *, usage=None, stop="stop", **said):
    """On OpenRouter's gpt-6.2-sol, its tokens come to $0.012."""
    choice = {"message": {"role": "assistant", "content": text, **said}, "finish_reason": stop}
    tokens = {"prompt_tokens": 5000, "completion_tokens": 200}
    return {"model": "the-model", "choices": [choice], "usage": tokens | (usage or {})}


def message(*content, **fields):
    return {"type": "message", "content": list(content), **fields}


def error(status, code="", said="Something went wrong", **headers):
    headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    return status, {"error": {"code": code, "message": said}}, headers
