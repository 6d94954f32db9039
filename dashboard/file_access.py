"""Who may fetch a download. Streamlit alone would give it to anybody who has its address."""

import asyncio
import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import runtime
from streamlit.web.server.starlette.starlette_auth_routes import _get_cookie_value_from_request
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from howoften.core.errors import HowoftenError
from howoften.dashboard.sign_in import SignIn
from howoften.data.store.database import Database
from howoften.data.store.restricted import ViewerDatabase
from howoften.data.store.viewers import lower_case

_MAKER = "files_made_from"
_made_for_viewers: deque[tuple[bytes, ViewerDatabase]] = deque(maxlen=2000)
"""The latest files, by digest. Streamlit drops a file long before this does."""


def make_files_from(db: Database) -> None:
    """Say whose downloads this tab's are."""
    st.session_state[_MAKER] = db


def releasing() -> Callable[[bytes], bytes]:
    """Pass a download's contents through what this gives, or a viewer cannot fetch them.

    Call this while the page runs. What it gives can be called on a later click, from any thread.
    """
    db = files_made_from()

    def release(contents: bytes) -> bytes:
        if isinstance(db, ViewerDatabase):
            db.check_access()
            _made_for_viewers.append((hashlib.sha256(contents).digest(), db))
        return contents

    return release


def files_made_from() -> Database | None:
    db: Database | None = st.session_state.get(_MAKER)
    return db


def server_path(folder: str) -> str:
    base = (st.get_option("server.baseUrlPath") or "").strip("/")
    return f"/{base}/{folder}/" if base else f"/{folder}/"


def guard_files(app: ASGIApp, rules: SignIn | None) -> ASGIApp:
    """The team gets any file, a viewer those made for them, and anybody else none."""
    missing = PlainTextResponse("File not found", 404)

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def uncached(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Cache-Control"] = "private, no-store"
            await send(message)

        folder = server_path("media")
        if rules is None or scope["type"] != "http" or not scope["path"].startswith(folder):
            await app(scope, receive, send)
            return
        name = scope["path"].removeprefix(folder)
        allowed = await asyncio.to_thread(may_fetch, rules, Request(scope), _made_from(name))
        await (app if allowed else missing)(scope, receive, uncached)

    return guarded


def _made_from(name: str) -> Iterator[Database]:
    file = runtime.get_instance().media_file_mgr.read_file(name)
    digest = file and hashlib.sha256(file.content).digest()
    yield from {db for made, db in _made_for_viewers.copy() if made == digest}


def may_fetch(rules: SignIn, request: Request, makers: Iterable[Database | None]) -> bool:
    """Whether whoever asks may have a file that was made through these handles."""
    user = json.loads(_get_cookie_value_from_request(request, USER_COOKIE_NAME) or "{}")
    email = lower_case(str(user.get("email") or ""))
    if user.get("is_logged_in") is not True or not rules.is_verified(user):
        return False
    if rules.lists(email):
        return True
    theirs = (db for db in makers if isinstance(db, ViewerDatabase) and db.email == email)
    return any(map(_still_invited, theirs))


def _still_invited(db: ViewerDatabase) -> bool:
    try:
        db.check_access()
    except HowoftenError:
        return False
    return True
