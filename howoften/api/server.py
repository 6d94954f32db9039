"""Serving the dashboard."""

import os
import sys
import tomllib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import streamlit as st

from howoften.data.store.database import open_database


def serve(*, port: int = 8501, host: str = "127.0.0.1", browser: bool = True) -> None:
    """Serve the dashboard, and collect due runs, until interrupted."""
    db = open_database()

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        if not find_spec("howoften.data.collect.background"):
            yield
            return
        from howoften.data.collect.background import collecting

        with collecting(db):
            yield

    routes = []
    if find_spec("howoften.data.collect.webhook"):
        from howoften.data.collect import webhook

        routes = webhook.routes(db)
    has_screen = sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ))
    script = Path(str(files("howoften.dashboard"))) / "app.py"
    st.App(script, routes=routes, lifespan=lifespan).run(
        config=_packaged_config()
        | {
            "server.port": port,
            "server.address": host,
            "server.headless": not (browser and has_screen),
        }
    )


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
    return flags | {"theme.base": str(path)}
