"""Measure how often AI assistants name a brand, and tell real changes from noise.

The names in `__init__.pyi` are the whole public API; the modules below them are internal. Each is
imported on first use, which keeps the command line quick to start.
"""

from inspect import isfunction

from lazy_loader import attach_stub

from howoften.api.remedies import with_remedies

_load, __dir__, __all__ = attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    found = _load(name)
    globals()[name] = found = with_remedies(found) if isfunction(found) else found
    return found
