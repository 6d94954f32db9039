"""Receiving AnswerLine's webhooks with no dashboard."""

import socket
import sys
from contextlib import suppress
from typing import Annotated

import uvicorn
from starlette.applications import Starlette

from howoften.api.flags import Flag
from howoften.core.errors import HowoftenError
from howoften.data.collect.keys import find_key
from howoften.data.collect.providers.answerline_api import WEBHOOK_SECRET
from howoften.data.collect.webhook import PATH, routes
from howoften.data.store.database import open_database


def webhook(
    *,
    port: Annotated[int, Flag("--port N", "The port to listen on.")] = 8502,
    host: Annotated[str, Flag("--host ADDRESS", "The address to listen on.")] = "127.0.0.1",
) -> None:
    """Receive AnswerLine's webhooks on a port of their own, with no dashboard behind it."""
    if not find_key(WEBHOOK_SECRET):
        raise HowoftenError(f"Set {WEBHOOK_SECRET} to the signing secret from AnswerLine.")
    if not 0 < port < 65536:
        raise HowoftenError(f"The port must be from 1 to 65535, not {port}.")
    app = Starlette(routes=routes(open_database()))
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise HowoftenError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
    print(f"Receiving webhooks at http://{host}:{port}{PATH}", file=sys.stderr)
    config = uvicorn.Config(app, log_level="warning", limit_concurrency=200)
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
