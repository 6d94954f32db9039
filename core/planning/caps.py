"""What a repeating study spends as the days go by, and so how long a cap lasts."""

from dataclasses import dataclass

MONTH = 365.25 / 12
LONGEST_MONTH = 31


@dataclass(frozen=True)
class Pace:
    cost: float
    """Of one round, which is spent evenly over its first `days`."""
    days: int
    every: int

    @property
    def monthly(self) -> float:
        """The cost of an average month."""
        return self.cost * MONTH / self.every

    def spent_in(self, days: int) -> float:
        """From the start of a round. No other stretch of as many days costs more."""
        rounds, rest = divmod(days, self.every)
        return self.cost * (rounds + min(1, rest / self.days))

    def days_paid_by(self, money: float) -> int:
        """The whole days, from the start of a round, that pass before the money falls short."""
        rounds, share = divmod(round(max(money, 0) / self.cost, 9), 1)
        return int(rounds) * self.every + int(round(share * self.days, 6))
