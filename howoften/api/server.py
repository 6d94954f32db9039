"""Serving the dashboard."""

import asyncio
import errno
import os
import re
import socket
import sys
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from importlib.resources import files
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.web.bootstrap import load_config_options

from howoften.api.flags import Flag
from howoften.core.errors import HowoftenError
from howoften.dashboard import large_files, sign_in
from howoften.dashboard.delivery.routine import keeping_routine
from howoften.dashboard.file_access import guard_files
from howoften.dashboard.sign_in import beyond_loopback, host_of, required_sign_in
from howoften.data.collect import webhook
from howoften.data.collect.background import collecting
from howoften.data.store.database import open_database

EVERY_ADDRESS = ("0.0.0.0", "::")
# A signature guards the one, and the other holds nothing.
_OPEN_TO_ANY_NAME = (webhook.PATH, "/_stcore/health")


def serve(
    *,
    port: Annotated[int, Flag("--port N", "The port to listen on.")] = 8501,
    host: Annotated[str, Flag("--host ADDRESS", "The address to listen on.")] = "127.0.0.1",
    allow_hosts: Annotated[
        str | Iterable[str] | None, Flag("--allow-host NAME", "A name that people reach it by.")
    ] = None,
    no_sign_in: Annotated[
        bool, Flag("--no-sign-in", "Let in whoever can reach it, from any machine.")
    ] = False,
    browser: Annotated[
        bool, Flag("--browser/--no-browser", "Open the dashboard in a browser.")
    ] = True,
) -> None:
    """Serve the dashboard, collect due runs and send due messages, until interrupted.

    `host` is the address to listen on, and `allow_hosts` are other names that people reach it by.
    If any goes beyond this machine, sign-in must be set up or waived with `no_sign_in`.
    """
    host = _checked_host(host, "--host")
    given = [allow_hosts] if isinstance(allow_hosts, str) else allow_hosts or ()
    names = [_checked_host(name, "--allow-host") for name in given]
    config: dict[str, Any] = _packaged_config() | {"server.port": port, "server.address": host}
    load_config_options(config)

    sign_in.waived = no_sign_in
    rules, public = required_sign_in(), beyond_loopback([host, *names])
    if public and not rules and not no_sign_in:
        raise HowoftenError(
            f"Serving at {public[0]} would let other machines read and change everything. Set up "
            f"sign-in in {sign_in.SECRETS}, or add --no-sign-in if something else keeps them out."
        )
    _check_free(host, port)

    local = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    url = rules.home if rules else f"{scheme}://{local}:{port}"
    names = list(
        dict.fromkeys([*config["server.allowedHosts"], host_of(local), host_of(url), *names])
    )
    db = open_database()
    warming = threading.Thread(target=_warm_up, name="howoften-warm-up", daemon=True)

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        warming.start()
        print(f"howoften is at {url} (Ctrl+C stops it).", flush=True)
        if public and no_sign_in:
            print("Warning: whoever can reach it can read and change everything.", file=sys.stderr)
        if browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        with collecting(db), keeping_routine(db, after=warming.join):
            yield

    app = st.App(
        Path(str(files("howoften.dashboard"))) / "app.py",
        routes=[*webhook.routes(db), large_files.route(rules)],
        lifespan=lifespan,
        middleware=[
            Middleware(_only_for, names),
            Middleware(guard_files, rules),
            Middleware(_pages_after, warming),
        ],
    )
    with suppress(KeyboardInterrupt):
        app.run(config=config | {"server.allowedHosts": names})


def _checked_host(host: str, flag: str) -> str:
    name = host.strip().lower()
    with suppress(ValueError):
        return str(ip_address(name.removeprefix("[").removesuffix("]")))
    if not re.fullmatch(r"([a-z0-9_-]{1,63}\.)*[a-z][a-z0-9_-]{0,62}\.?", name):
        raise HowoftenError(
            f'{flag} takes an IP address or a name such as howoften.example.com, not "{host}". '
            "Leave out http:// and the port."
        )
    return name.rstrip(".")


def _check_free(host: str, port: int) -> None:
    if not 0 < port < 65536:
        raise HowoftenError(f"The port must be from 1 to 65535, not {port}.")
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            if os.name == "posix":  # Or a restart would find its own closing connections.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise HowoftenError(
                f"Port {port} is in use, perhaps by another howoften. Choose another with --port."
            ) from None
        raise HowoftenError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        ) from None


def _only_for(app: ASGIApp, names: list[str]) -> ASGIApp:
    """Streamlit checks the name on its WebSocket alone, which leaves a page loading for ever."""
    refusal = PlainTextResponse(
        "howoften does not answer to this name. Start it with --allow-host and the name.", 400
    )

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        refused = (
            scope["type"] == "http"
            and scope["path"] not in _OPEN_TO_ANY_NAME
            and host_of(Headers(scope=scope).get("host", "")) not in names
        )
        await (refusal if refused else app)(scope, receive, send)

    return checked


def _pages_after(app: ASGIApp, warming: threading.Thread) -> ASGIApp:
    """Plotly and pandas can fail if one thread uses them while another is importing them."""

    async def held(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and warming.is_alive():
            await asyncio.to_thread(warming.join)
        await app(scope, receive, send)

    return held


def _warm_up() -> None:
    """Load what the first page needs while the browser is still on its way."""
    for module in ("shell", "views.overview"):
        import_module(f"howoften.dashboard.{module}")
    charts = import_module("plotly.graph_objects")
    charts.Figure([charts.Scatter(), charts.Bar()]).to_json()


def _has_screen() -> bool:
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ))


def _packaged_config() -> dict[str, Any]:
    """Streamlit reads only the theme from a file outside the working folder."""
    path = Path(str(files("howoften.theme") / "config.toml"))
    sections = tomllib.loads(path.read_text(encoding="utf-8"))
    del sections["theme"]
    flags = {
        f"{section}.{key}": value
        for section, keys in sections.items()
        for key, value in keys.items()
    }
    # `serve` prints the address and opens the browser. Streamlit would ask a website for the first.
    quiet = {"server.headless": True, "logger.hideWelcomeMessage": True}
    return flags | quiet | {"theme.base": str(path)}
