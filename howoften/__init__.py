"""Measure how often AI assistants name a brand, and tell real changes from noise.

The names here are the whole public API; the modules below them are internal. Each is imported on
first use, which keeps the command line quick to start.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from howoften.core.errors import HowoftenError as HowoftenError

if TYPE_CHECKING:
    from howoften.api.brands import add_brand as add_brand
    from howoften.api.brands import suggest_brands as suggest_brands
    from howoften.api.change import change as change
    from howoften.api.collection import add_study as add_study
    from howoften.api.collection import collect as collect
    from howoften.api.collection import control_study as control_study
    from howoften.api.collection import label as label
    from howoften.api.collection import studies as studies
    from howoften.api.demo import demo as demo
    from howoften.api.files import export as export
    from howoften.api.files import import_files as import_files
    from howoften.api.files import imports as imports
    from howoften.api.files import undo_import as undo_import
    from howoften.api.plan import plan as plan
    from howoften.api.rates import rates as rates
    from howoften.api.report import report as report
    from howoften.api.result import Result as Result
    from howoften.api.rivals import competitors as competitors
    from howoften.api.rivals import consistency as consistency
    from howoften.api.rivals import sources as sources
    from howoften.api.rivals import volatility as volatility
    from howoften.api.server import serve as serve
    from howoften.api.team import backup as backup
    from howoften.api.team import move as move

_MODULES = {
    "Result": "result",
    "add_brand": "brands",
    "add_study": "collection",
    "change": "change",
    "collect": "collection",
    "competitors": "rivals",
    "consistency": "rivals",
    "demo": "demo",
    "export": "files",
    "import_files": "files",
    "plan": "plan",
    "rates": "rates",
    "serve": "server",
    "sources": "rivals",
    "suggest_brands": "brands",
    "volatility": "rivals",
    "studies": "collection",
    "control_study": "collection",
    "label": "collection",
    "imports": "files",
    "undo_import": "files",
    "report": "report",
    "backup": "team",
    "move": "team",
}
__all__ = ["HowoftenError", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'howoften' has no attribute {name!r}")
    return getattr(import_module(f"howoften.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
