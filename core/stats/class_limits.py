"""A project's limits between the classes."""

from dataclasses import dataclass

from howoften.core.errors import HowoftenError


@dataclass(frozen=True)
class ClassLimits:
    """Where an interval must lie to earn each class."""

    stable_from: float = 0.70
    absent_to: float = 0.20
    contested_from: float = 0.10
    contested_to: float = 0.90

    def __post_init__(self) -> None:
        if not 0 < self.absent_to < self.stable_from < 1:
            raise HowoftenError(
                "The absent threshold must be below the stable one, and both between 0% and 100%."
            )
        if not 0 <= self.contested_from < self.contested_to <= 1:
            raise HowoftenError(
                "The contested range must run from low to high, between 0% and 100%."
            )
