"""Checking and pricing a study before anything is sent."""

import math
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache
from itertools import product

from howoften.core.engines import engine_label, engine_name, is_grounded
from howoften.core.errors import HowoftenError, Setting
from howoften.core.markets import market_code, market_label
from howoften.core.matching.matcher import BrandSpec
from howoften.core.money import MOST_USD, dollars, from_usd, to_usd
from howoften.core.planning.caps import LONGEST_MONTH, Pace
from howoften.core.planning.early_stopping import FEWEST_DAYS, FEWEST_RUNS
from howoften.core.records import Design
from howoften.data.collect.keys import key_of
from howoften.data.collect.pricing import answer_lane, cap_amount, check_cap_covers, label_lane
from howoften.data.collect.prompt_warnings import case_warnings, examples, prompt_warnings
from howoften.data.collect.providers.gemini_api import GROUNDING_NOTICE
from howoften.data.collect.providers.registry import connect, default_model, provider_for
from howoften.data.store import tables
from howoften.data.store.brands import list_brands
from howoften.data.store.collection_tables import Lane
from howoften.data.store.database import Database
from howoften.data.store.prices import prices
from howoften.data.store.prompts import CellKey, distinct, list_prompts
from howoften.data.store.scoring import spec_of

MOST_RUNS = 200_000
"""In one round."""
MOST_DAYS = 366
LONGEST_PROMPT = 10_000
DEFAULT_ROLLING_DAYS = 7


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """A study as the user described it."""

    prompts: Sequence[str]
    engines: Sequence[str]
    markets: Sequence[str]
    runs: int
    """For each cell, in each round."""
    cap: float | None
    """US dollars for the study's whole life. `None` only to see the price."""
    monthly: bool = False
    """Whether the cap is for each calendar month instead."""
    days: int | None = None
    design: Design | None = None
    """By default rolling if `days` is above 1, and otherwise fixed."""
    every: int | None = None
    margin: float | None = None
    prices: Mapping[str, float] = field(default_factory=dict)
    models: Mapping[str, str] = field(default_factory=dict)
    label_with: str | None = None
    accept_grounding_terms: bool = False
    brand: str | None = None
    """An own brand that is about to be tracked."""
    settled: Set[CellKey] | None = None
    """The cells that have a class, in a study that gives its runs only to the others."""

    @property
    def all_cells(self) -> int:
        return len(self.prompts) * len(self.markets) * len(self.engines)

    def cells_on(self, engine: str) -> list[tuple[int, str]]:
        """The cells to ask there, each as its prompt's number and its market."""
        return [
            (number, market)
            for (number, prompt), market in product(enumerate(self.prompts), self.markets)
            if (prompt, market, engine) not in (self.settled or ())
        ]


@dataclass(frozen=True)
class StudyQuote:
    proposal: Proposal
    """Tidied, and with its defaults filled in."""
    lanes: list[Lane]
    total_runs: int
    """In one round."""
    cost: float
    """Expected US dollars for one round, with any labelling."""
    warnings: list[str]
    committed: float = 0
    """For a study that has begun: what already counts against its cap."""
    unsent_cost: float | None = None
    """For a study that has begun: the cost of the rest of its current round."""
    next_round: datetime | None = None

    @property
    def cells(self) -> int:
        """Those that are asked."""
        return self.total_runs // self.proposal.runs

    @property
    def estimated(self) -> bool:
        return any(lane.metered for lane in self.lanes)

    @property
    def safe_cap(self) -> float:
        """A cap under which one round should finish, with room for dearer answers."""
        return self._with_room(self.cost)

    @property
    def monthly_cost(self) -> float | None:
        """Of an average month, if it repeats."""
        return self._pace.monthly if self.proposal.every else None

    def suggested_cap(self, budget: float | None = None) -> float:
        """Whole cents for the study, its dearest month or, if it repeats under one cap, a year."""
        cost = self.cost
        if self.proposal.every:
            cost = self._pace.spent_in(LONGEST_MONTH if self.proposal.monthly else 365)
        cents = math.ceil(round(self._with_room(cost) * 100, 6))
        return min(cents / 100, MOST_USD if budget is None else budget, MOST_USD)

    @property
    def cap_days(self) -> int | None:
        """The days until the cap stops it, from now or, if it is monthly, within the dearest month.

        `None` if it never does.
        """
        proposal, pace = self.proposal, self._pace
        if proposal.cap is None or not self.cost:
            return None
        money = proposal.cap - to_usd(max(lane.reserve - lane.price for lane in self.lanes))
        if proposal.monthly:
            days = pace.days_paid_by(money)
            return days if days < LONGEST_MONTH else None
        unsent = self.cost if self.unsent_cost is None else self.unsent_cost
        money = round(money - self.committed, 9)
        if money < unsent:
            return pace.days_paid_by(money) if unsent else proposal.every and 0
        if not proposal.every:
            return None
        wait = (self.next_round - tables.now()) / timedelta(1) if self.next_round else pace.every
        return max(round(wait), 0) + pace.days_paid_by(money - unsent)

    @property
    def _pace(self) -> Pace:
        days = self.proposal.days or 1
        return Pace(self.cost, days, self.proposal.every or days)

    def _with_room(self, cost: float) -> float:
        spare = sum(lane.reserve for lane in self.lanes if lane.metered)
        return cost * (1.3 if self.estimated else 1.1) + to_usd(spare)


def quote(db: Database, project_id: int | None, proposal: Proposal) -> StudyQuote:
    """The price of a new study, less any retired prompts. It asks no provider."""
    stored = [] if project_id is None else list_prompts(db, project_id)
    retired = {each.text for each in stored if not each.active}
    texts = distinct(proposal.prompts)
    left_out, kept = [t for t in texts if t in retired], [t for t in texts if t not in retired]
    note = f"Retired prompts are left out: {examples(left_out)}. Bring them back to ask them."
    if left_out and not kept:
        raise HowoftenError(note)
    found = checked(db, project_id, replace(proposal, prompts=kept), new_prompts=kept)
    if proposal.cap is not None:
        check_cap_covers(cap_amount(proposal.cap), max(found.lanes, key=lambda lane: lane.reserve))
    return replace(found, warnings=[note] * bool(left_out) + found.warnings + _cap_warnings(found))


def checked(
    db: Database, project_id: int | None, proposal: Proposal, *, new_prompts: Sequence[str]
) -> StudyQuote:
    """Refuses what cannot be collected, and warns of what would mislead."""
    asked, proposal = proposal, _tidied(proposal)
    check_monthly(monthly=proposal.monthly, repeats=proposal.every is not None)
    _check_size(proposal)
    lanes = _lanes(db, project_id, proposal)
    warnings = _market_warnings(proposal)
    if (asked.days or 1) > 1 and proposal.design == "fixed":
        warnings.append("A fixed study asks everything at once, so its days are ignored.")

    brands = [] if project_id is None else list_brands(db, project_id)
    has_own_brand = bool(proposal.brand) or any(not brand.competitor for brand in brands)
    _check_stopping(proposal, has_own_brand)
    specs = [*map(spec_of, brands), *([BrandSpec(proposal.brand)] if proposal.brand else [])]
    warnings += prompt_warnings(new_prompts, specs)
    known = [] if project_id is None else list_prompts(db, project_id)
    warnings += case_warnings(new_prompts, [each.text for each in known if each.active])
    for provider in dict.fromkeys(provider_for(lane.engine) for lane in lanes):
        try:
            key_of(provider)
        except HowoftenError as error:
            warnings.append(f"{error} Until then its prompts wait.")
    found = priced(proposal, lanes)
    return replace(found, warnings=warnings + _undecided_warnings(proposal, found.cells))


def priced(proposal: Proposal, lanes: list[Lane]) -> StudyQuote:
    runs_on = {each: len(proposal.cells_on(each)) * proposal.runs for each in proposal.engines}
    total_runs = sum(runs_on.values())
    cost = sum(lane.price * (total_runs if lane.labels else runs_on[lane.engine]) for lane in lanes)
    return StudyQuote(proposal, lanes, total_runs, to_usd(cost), [])


def _cap_warnings(found: StudyQuote) -> list[str]:
    if found.proposal.cap is None:
        return []
    cap, cost = cap_amount(found.proposal.cap), from_usd(found.cost)
    spare = max(lane.reserve - lane.price for lane in found.lanes)
    if cost + spare <= cap:
        return []
    runs = max(1, found.total_runs * (cap - spare) // cost)
    return [
        f"The cap of {dollars(found.proposal.cap)} pays for about {runs:,} of the "
        f"{found.total_runs:,} answers. The study will stop there"
        + (" each month." if found.proposal.monthly else ".")
    ]


def check_monthly(*, monthly: bool, repeats: bool) -> None:
    if monthly and not repeats:
        raise HowoftenError("A monthly cap is for a study that repeats.", Setting("every", "DAYS"))


def check_with_providers(proposal: Proposal) -> None:
    """Refuse a country that a provider says it cannot serve. Asking costs nothing."""
    for engine in proposal.engines:
        provider, served = provider_for(engine), None
        if provider.lists_countries:
            with suppress(HowoftenError):  # A missing key has had its warning.
                served = connect(provider).countries(engine)
        for market in proposal.markets:
            if served and market[:2] not in served:
                raise HowoftenError(
                    f"{provider.label} cannot ask {engine_label(engine)} from "
                    f"{market_label(market)} ({market}). Leave out the market or the engine."
                )


@cache
def places() -> frozenset[str]:
    """The markets that can be asked for: countries, and the states of the US."""
    import pycountry

    states = [each for each in pycountry.subdivisions if each.country_code == "US"]
    return frozenset(
        [country.alpha_2 for country in pycountry.countries]
        + [state.code for state in states if state.type in ("State", "District")]
    )


def unpriced(db: Database, project_id: int | None, engines: Sequence[str]) -> list[str]:
    """The engines whose price the user has to give."""
    listed = prices(db, project_id, engines)
    return [engine for engine in engines if listed[engine].usd is None]


def _tidied(proposal: Proposal) -> Proposal:
    days = proposal.days
    if days is not None and not 1 <= days <= MOST_DAYS:
        raise HowoftenError(f"A study lasts from 1 to {MOST_DAYS} days, not {days}.")
    if proposal.design not in ("fixed", "rolling", None):
        raise HowoftenError(f'The design is fixed or rolling, not "{proposal.design}".')
    design = proposal.design or ("rolling" if (days or 1) > 1 else "fixed")
    return replace(
        proposal,
        prompts=distinct(proposal.prompts),
        engines=list(dict.fromkeys(map(engine_name, proposal.engines))),
        markets=list(dict.fromkeys(map(market_code, proposal.markets))),
        design=design,
        days=1 if design == "fixed" else days or DEFAULT_ROLLING_DAYS,
        prices={engine_name(engine): usd for engine, usd in proposal.prices.items()},
        models={engine_name(engine): model for engine, model in proposal.models.items()},
        label_with=proposal.label_with and engine_name(proposal.label_with),
    )


def _check_size(proposal: Proposal) -> None:
    for noun in ("prompt", "engine", "market"):
        if not getattr(proposal, f"{noun}s"):
            raise HowoftenError(f"A study needs at least one {noun}.")
    if proposal.runs < 1:
        raise HowoftenError("A study needs at least one answer for each prompt.")
    check_total(proposal)
    check_lengths(proposal.prompts)
    if proposal.every is not None and not (proposal.days or 1) <= proposal.every <= MOST_DAYS:
        raise HowoftenError(
            f"This study can repeat every {proposal.days} to {MOST_DAYS} days, not every "
            f"{proposal.every}, since rounds must not overlap."
        )


def check_total(proposal: Proposal) -> None:
    total = proposal.runs * proposal.all_cells
    if proposal.settled:
        prompts, markets, engines = map(set, (proposal.prompts, proposal.markets, proposal.engines))
        total -= proposal.runs * sum(
            prompt in prompts and market in markets and engine in engines
            for prompt, market, engine in proposal.settled
        )
    if total > MOST_RUNS:
        raise HowoftenError(f"A study can have {MOST_RUNS:,} answers, not {total:,}. Split it.")


def check_lengths(prompts: Sequence[str]) -> None:
    if len(longest := max(prompts, key=len)) > LONGEST_PROMPT:
        raise HowoftenError(
            f"A prompt can have {LONGEST_PROMPT:,} characters, and “{longest[:40]}…” has more."
        )


def _lanes(db: Database, project_id: int | None, proposal: Proposal) -> list[Lane]:
    if stray := {*proposal.prices, *proposal.models} - {*proposal.engines}:
        raise HowoftenError(f"A price or model is given for {min(stray)}, which the study lacks.")
    if any(map(is_grounded, proposal.engines)) and not proposal.accept_grounding_terms:
        raise HowoftenError(GROUNDING_NOTICE, Setting("accept_grounding_terms"))
    listed = prices(db, project_id, proposal.engines)
    lanes = []
    for engine in proposal.engines:
        model = proposal.models.get(engine)
        # A listed price is for the default model.
        usual = model in (None, default_model(engine))
        price = proposal.prices.get(engine, listed[engine].usd if usual else None)
        lanes.append(answer_lane(engine, model, price))
    return [*lanes, label_lane(proposal.label_with)] if proposal.label_with else lanes


def _market_warnings(proposal: Proposal) -> list[str]:
    for market in proposal.markets:
        if market not in places():
            raise HowoftenError(
                f'No provider can serve the market "{market}". Give a country, such as DE, or a '
                "US state, such as US-CA."
            )
    warnings = []
    for engine in proposal.engines:
        provider = provider_for(engine)
        if "location" not in provider.conditions(engine, "US"):
            cause = f"{engine_label(engine)} cannot be told where the person asking is"
            if other := next((market for market in proposal.markets if market != "US"), None):
                raise HowoftenError(f"{cause}, so it cannot serve the market {other}. Use US.")
            warnings.append(f"{cause}. Its answers are filed under US.")
        elif doubtful := [each for each in proposal.markets if each in provider.doubtful_countries]:
            warnings.append(
                f"{provider.label} is reported to refuse searches from "
                f"{' or '.join(map(market_label, doubtful))}. If it does, those answers on "
                f"{engine_label(engine)} are left out, at no cost."
            )
    return warnings


def _undecided_warnings(proposal: Proposal, cells: int) -> list[str]:
    if proposal.settled is None:
        return []
    if proposal.every:
        raise HowoftenError(
            "A study of undecided prompts cannot repeat, since its own answers settle them. "
            "Start another when it has finished."
        )
    if not cells:
        raise HowoftenError("All of these prompts have a settled class, so none is left to ask.")
    if cells < proposal.all_cells:
        return []
    return ["No prompt is settled yet on these engines and markets, so all are asked."]


def _check_stopping(proposal: Proposal, has_own_brand: bool) -> None:
    if proposal.margin is None:
        return
    if not 0 < proposal.margin < 0.5:
        raise HowoftenError(f"A margin is a fraction, such as 0.1, not {proposal.margin:g}.")
    if (proposal.days or 1) < FEWEST_DAYS or proposal.runs <= FEWEST_RUNS:
        raise HowoftenError(
            f"Stopping early needs a rolling study of at least {FEWEST_DAYS} days, with more than "
            f"{FEWEST_RUNS} answers a prompt."
        )
    if not has_own_brand:
        raise HowoftenError("Stopping early watches your own brand's rate. Add the brand first.")
