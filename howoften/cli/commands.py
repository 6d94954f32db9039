"""A command for each function of the API, with options made from its arguments."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from typer import Argument, Option

import howoften
from howoften.api.flags import AsJson, Busy, Flag
from howoften.cli.output import FIRST_ROWS, progress_bar, show
from howoften.cli.pairs import read_pairs

GROUPS = {
    "brand": "Track your brand and its competitors.",
    "prompt": "Keep the project's list of prompts.",
    "study": "Plan and steer the collection of answers.",
}
_SPELT = {"import_files": "import", "prompts": "prompt list", "studies": "study list"}
_ONLY_IN_PYTHON = ("control_study", "undo_import")
_ALL_ROWS = Annotated[bool, Flag("--all-rows", "Print long tables whole.")]
_COMPOSITE = ("imports", "collect", "pause_study", "resume_study", "cancel_study", "retry_study")


def command_sources() -> dict[str, str]:
    """Where each command's function is, as `module:name`. `add_brand` is `brand add`."""
    exported = [name for name in dir(howoften) if name.islower() and name not in _ONLY_IN_PYTHON]
    modules = dict.fromkeys(exported, "howoften") | dict.fromkeys(
        _COMPOSITE, "howoften.cli.composite"
    )
    modules["webhook"] = "howoften.api.webhook"
    return {_command_for(name): f"{module}:{name}" for name, module in modules.items()}


def _command_for(function: str) -> str:
    verb, _, noun = function.partition("_")
    return _SPELT.get(function) or f"{noun.removesuffix('s')} {verb}".strip()


def as_command(function: Callable[..., Any]) -> Callable[..., None]:
    """A function for Typer that calls this one and prints its result."""
    hints, signature = get_type_hints(function, include_extras=True), inspect.signature(function)
    arguments = dict(signature.parameters)
    printing: dict[str, Any] = {} if hints.pop("return") is NoneType else {"as_json": AsJson}
    if measures := inspect.unwrap(function).__module__.startswith("howoften.api.measures"):
        printing["all_rows"] = _ALL_ROWS
    hints |= printing
    for name in printing:
        arguments[name] = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=False)
    marks = {name: get_args(hint) for name, hint in hints.items()}

    def run(**given: Any) -> None:
        as_json = given.get("as_json", False)
        with ExitStack() as bars:
            for name, (kind, mark) in marks.items():
                if isinstance(mark, Busy):
                    given[name] = bars.enter_context(progress_bar(mark.label))
                elif any(get_origin(each) is Mapping for each in _members(kind)):
                    given[name] = read_pairs(given[name] or [], mark, given)
            result = function(**{name: given[name] for name in signature.parameters})
        if result is not None:
            show(result, as_json, FIRST_ROWS if measures and not given["all_rows"] else None)

    options = [
        arguments[name].replace(kind=inspect.Parameter.KEYWORD_ONLY, annotation=_option(kind, mark))
        for name, (kind, mark) in marks.items()
        if isinstance(mark, Flag)
    ]
    run.__doc__ = inspect.cleandoc(function.__doc__ or "").partition("\n\n")[0]
    run.__annotations__ = {each.name: each.annotation for each in options}
    vars(run)["__signature__"] = inspect.Signature(options)
    return run


def _option(kind: Any, flag: Flag) -> Any:
    name, _, metavar = flag.usage.partition(" ")
    if name.startswith("--"):
        return Annotated[_as_typed(kind), Option(name, metavar=metavar or None, help=flag.help)]
    return Annotated[_as_typed(kind), Argument(metavar=name, help=flag.help)]


def _as_typed(kind: Any) -> Any:
    """What the shell gives for an argument. Anything that holds several values is repeated."""
    members = _members(kind)
    if {Iterable, Mapping, Sequence} & set(map(get_origin, members)):
        return list[str]
    plain = (each for each in members if each in (bool, int, float) or get_origin(each) is Literal)
    return next(plain, str)


def _members(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
