"""Amounts of money as whole billionths of a US dollar."""

BILLION = 10**9
MOST_USD = 1_000_000


def from_usd(usd: float) -> int:
    return round(usd * BILLION)


def to_usd(amount: int) -> float:
    return amount / BILLION


def dollars(usd: float) -> str:
    """Cents, and as many more places as a small amount needs."""
    if usd >= 1:
        return f"${usd:,.2f}"
    places = f"{usd:.4f}" if usd >= 0.0001 else f"{usd:.6f}"
    return f"${places[:4]}{places[4:].rstrip('0')}"
