"""Measure how often AI assistants name a brand, and tell real changes from noise.

The names in `__init__.pyi` are the whole public API; the modules below them are internal. Each is
imported on first use, which keeps the command line quick to start.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import isfunction

from lazy_loader import attach_stub

from howoften.api.remedies import with_remedies

_load, __dir__, __all__ = attach_stub(__name__, __file__)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """At Python's own threshold, a sixth of the time goes on looking for garbage."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_collecting_seldom()
def __getattr__(name: str) -> object:
    found = _load(name)
    if isfunction(found):
        found = with_remedies(_collecting_seldom()(found))
    globals()[name] = found
    return found
