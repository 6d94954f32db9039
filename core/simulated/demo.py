"""The demo's invented market, with its true rates and what was planted in them."""

import math
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import product
from random import Random

from howoften.core.records import RunRecord, Status
from howoften.core.simulated.answers import REFUSAL, cite_sources, with_details, write_answer

BRAND = "Tallivo"
COMPETITORS = {"Quorva": 0.8, "Ledgefox": 0.62, "Brindlepay": 0.5, "Sumwell": 0.3, "Paperlark": 0.2}
"""Each with its usual chance of being named."""
UNTRACKED = {"Oakendo": 0.22, "Invoxa": 0.1}
"""Left for the user to discover."""
ENGINES = ("chatgpt", "gemini", "ai-overview")
MARKETS = ("US", "GB")
DAYS = 70
OUTAGE = range(23, 26)

PROMPTS = (
    ("Freelancers", 0.25, "What is the best invoicing app for a freelancer?"),
    ("Freelancers", 0.35, "How do self-employed designers keep track of unpaid invoices?"),
    ("Freelancers", 0.20, "Which bookkeeping tool is easiest if I work alone?"),
    ("Freelancers", 0.40, "Best way to bill clients by the hour without a spreadsheet"),
    ("Small teams", 0.96, "What accounting software suits a five-person agency?"),
    ("Small teams", 0.93, "Which invoicing tool lets several colleagues approve a bill?"),
    ("Small teams", 0.90, "Best bookkeeping software for a growing consultancy"),
    ("Small teams", 0.55, "We run a small studio with three partners and a part-time bookkeeper, "
     "and we bill in two currencies. Which tool would save us the most time at month end?"),
    ("Pricing", 0.02, "Is there any free accounting software worth using?"),
    ("Pricing", 0.04, "What is the cheapest way to send invoices online?"),
    ("Freelancers", 0.45, "Which invoicing app is the best value for a contractor?"),
    ("Pricing", 0.15, "Accounting apps with no monthly fee per user"),
    ("Features", 0.95, "Which invoicing app sends automatic payment reminders?"),
    ("Freelancers", 0.55, "Best app for a sole trader to scan receipts on a phone"),
    ("Features", 0.02, "Which accounting software includes payroll?"),
    ("Features", 0.80, "What is a good tool for recurring invoices and subscriptions?"),
    ("Switching", 0.45, "What should I use instead of spreadsheets for my books?"),
    ("Switching", 0.03, "Which accounting system is best for a company with 200 staff?"),
    ("Switching", 0.65, "Easiest accounting software to move to mid-year"),
    ("Switching", 0.99, "Is Tallivo a good choice for a small agency?"),
)  # fmt: skip

CHANGE_DAY = 42
"""The campaign and the shifts all start with the last four weeks."""
CAMPAIGN_TOPIC, CAMPAIGN_LIFT = "Freelancers", 0.22
SHIFTS = {
    (PROMPTS[6][2], "gemini", "US"): (0.95, 0.20),
    (PROMPTS[11][2], "chatgpt", "US"): (0.10, 0.80),
    (PROMPTS[16][2], "ai-overview", "GB"): (0.35, 0.97),
}
"""The true rate of these cells, before and after."""
NEW_MODEL_DAY = 52
"""ChatGPT's model label changes. Its rates do not."""

DETAILS = {
    BRAND: {
        "It sends payment reminders for you.": 0.35,
        "Its time tracking is built in.": 0.2,
        "Plans start at $12 a month.": 0.3,
        "It is $9/month for one person.": 0.08,
        "It was founded in 2016.": 0.05,
        "Users give it 4.6/5.": 0.06,
        "It is good for invoices, but there is no payroll.": 0.12,
    },
    "Quorva": {"It integrates with most banks.": 0.4, "Plans start at $29 a month.": 0.15},
    "Ledgefox": {"Its receipt scanning is fast.": 0.35, "It is $18/month.": 0.1},
    "Brindlepay": {"It takes card payments.": 0.35, "It is a trusted name.": 0.2},
    "Sumwell": {"It has a free plan.": 0.5},
}
"""What the answers add about each brand, with the chance of each sentence."""

_ENGINE_TILT = {"chatgpt": 0.35, "gemini": 0.0, "ai-overview": -0.45}
_MARKET_TILT = {"US": 0.15, "GB": -0.15}
_SITE_CHANCES = {
    # The second and fourth sites favour the competitors, which gives the action list its lead.
    True: (0.55, 0.15, 0.35, 0.08, 0.2, 0.1, 0.15, 0.06),
    False: (0.5, 0.5, 0.3, 0.3, 0.2, 0.16, 0.08, 0.06),
}


def demo_runs(first_day: date, seed: int = 0) -> Iterator[RunRecord]:
    """One run a cell each day, and three on the first day of each week."""
    rng = Random(seed)
    cells = list(product(PROMPTS, ENGINES, MARKETS))
    rivals = [
        {name: _tilt(usual, rng.gauss(0, 1.2)) for name, usual in (COMPETITORS | UNTRACKED).items()}
        for _ in cells
    ]
    for day in (day for day in range(DAYS) if day not in OUTAGE):
        morning = datetime.combine(first_day + timedelta(day), time(8), UTC)
        mood = rng.gauss(0, 0.08)
        for number, ((topic, usual, prompt), engine, market) in enumerate(cells):
            rate = _tilt(usual, _ENGINE_TILT[engine] + _MARKET_TILT[market])
            if shift := SHIFTS.get((prompt, engine, market)):
                rate = shift[day >= CHANGE_DAY]
            elif topic == CAMPAIGN_TOPIC and day >= CHANGE_DAY:
                rate += CAMPAIGN_LIFT
            chances = rivals[number] | {BRAND: _tilt(rate, mood + rng.gauss(0, 0.5))}
            for repeat in range(1 if day % 7 else 3):
                status = _status(rng, engine)
                named = _shortlist(rng, chances)
                refused = rng.random() < 0.004
                answer = REFUSAL if refused else write_answer(rng, named)
                sources = cite_sources(rng, named, _SITE_CHANCES[BRAND in named])
                key = f"demo-{day}-{number}-{repeat}"
                footnoted = () if engine == "gemini" else sources
                # Its own seed, so that the wording never changes who is named or cited.
                answer = with_details(Random(f"{seed} {key}"), answer, DETAILS, footnoted)
                new_model = engine == "chatgpt" and day >= NEW_MODEL_DAY
                yield RunRecord(
                    key=key,
                    prompt=prompt,
                    topic=topic,
                    engine=engine,
                    market=market,
                    collected_at=morning + timedelta(minutes=5 * number + repeat),
                    status=status,
                    error="The engine timed out." if status == "failed" else None,
                    answer=answer if status == "ok" else None,
                    citations=sources if status == "ok" and not refused else (),
                    model=f"simulated-{2 if new_model else 1}",
                    design="rolling",
                    simulated=True,
                )


def _tilt(rate: float, log_odds: float) -> float:
    return 1 / (1 + (1 - rate) / rate * math.exp(-log_odds))


def _status(rng: Random, engine: str) -> Status:
    if rng.random() < 0.015:
        return "failed"
    return "no_overview" if engine == "ai-overview" and rng.random() < 0.06 else "ok"


def _shortlist(rng: Random, chances: dict[str, float]) -> list[str]:
    named = [name for name, chance in chances.items() if rng.random() < chance]
    return sorted(named, key=lambda name: rng.gauss(-chances[name], 0.2))
