"""The one error that people are meant to read."""


class HowoftenError(Exception):
    """A refusal whose message names the cause and, where there is one, the fix."""
