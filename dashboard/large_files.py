"""Downloads sent a piece at a time. Streamlit's own are held in memory, and have three minutes."""

import secrets
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import BinaryIO
from urllib.parse import quote

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from howoften.core.errors import HowoftenError
from howoften.dashboard.file_access import files_made_from, may_fetch, server_path
from howoften.dashboard.sign_in import SignIn
from howoften.data.store.database import Database

Pieces = Callable[[], Iterator[bytes]]
_FOLDER, _PIECE_BYTES = "download", 1 << 20


@dataclass(frozen=True)
class _Offer:
    pieces: Pieces
    file_name: str
    media_type: str
    maker: Database | None


_offers = weakref.WeakValueDictionary[str, _Offer]()
"""Each lasts until its tab closes, or is offered another file of the same type."""
_routed = threading.Event()


def offer(pieces: Pieces, file_name: str, media_type: str) -> str | None:
    """The address at which this visitor gets the file, or `None` if the server has no `route`."""
    if not _routed.is_set():
        return None
    token, offered = (
        secrets.token_urlsafe(),
        _Offer(pieces, file_name, media_type, files_made_from()),
    )
    _offers[token] = st.session_state[f"offered {media_type}"] = offered
    return server_path(_FOLDER) + token


def route(rules: SignIn | None) -> Route:
    def send(request: Request) -> Response:
        offered = _offers.get(request.path_params["token"])
        if not offered or (rules and not may_fetch(rules, request, [offered.maker])):
            return PlainTextResponse("File not found", 404)
        headers = {
            "Content-Disposition": f"attachment; filename*=utf-8''{quote(offered.file_name)}",
            "Cache-Control": "private, no-store",
        }
        return StreamingResponse(offered.pieces(), headers=headers, media_type=offered.media_type)

    _routed.set()
    return Route(server_path(_FOLDER) + "{token}", send)


def spooled(write: Callable[[BinaryIO], None]) -> Pieces:
    """Write now, so that the page can show a failure. The file goes when nothing can read it."""
    try:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        write(file)
        file.flush()
    except OSError as error:
        raise HowoftenError(
            f"The file cannot be written in {tempfile.gettempdir()}: {error.strerror}."
        ) from None
    turn = threading.Lock()

    def read(position: int) -> bytes:
        with turn:
            file.seek(position)
            return file.read(_PIECE_BYTES)

    def pieces() -> Iterator[bytes]:
        position = 0
        while piece := read(position):
            position += len(piece)
            yield piece

    weakref.finalize(read, file.close)
    return pieces
