"""The one error that people are meant to read."""

from typing import NamedTuple


class Setting(NamedTuple):
    """Something that the user can set, by the name of the API's argument."""

    name: str
    example: str = ""


class HowoftenError(Exception):
    """A refusal whose message names the cause.

    Where a setting would get past it, `settings` says which. How to give one depends on where the
    user is, so the command line and the pages each word that themselves.
    """

    def __init__(self, message: str = "", *settings: Setting) -> None:
        super().__init__(message)
        self.settings = settings
