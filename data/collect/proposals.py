"""Checking and pricing a study before anything is sent."""

from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product

from howoften.core.engines import GROUNDED, UNPRICED, engine_label, engine_name
from howoften.core.errors import HowoftenError, Setting
from howoften.core.markets import market_code, market_label
from howoften.core.matching.matcher import BrandSpec
from howoften.core.money import dollars, to_usd
from howoften.core.planning.early_stopping import FEWEST_DAYS, FEWEST_RUNS
from howoften.core.records import Design
from howoften.data.collect.keys import key_of
from howoften.data.collect.pricing import answer_lane, cap_amount, check_cap_covers, label_lane
from howoften.data.collect.prompt_warnings import prompt_warnings
from howoften.data.collect.providers.gemini_api import GROUNDING_NOTICE
from howoften.data.collect.providers.registry import provider_for
from howoften.data.store.brands import list_brands
from howoften.data.store.collection_tables import Lane
from howoften.data.store.database import Database
from howoften.data.store.prices import prices
from howoften.data.store.prompts import CellKey, distinct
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
        spare = sum(lane.reserve for lane in self.lanes if lane.metered)
        return self.cost * (1.3 if self.estimated else 1.1) + to_usd(spare)


def quote(db: Database, project_id: int | None, proposal: Proposal) -> StudyQuote:
    """Refuses what cannot be collected. It asks no provider."""
    asked, proposal = proposal, _tidied(proposal)
    _check_size(proposal)
    lanes = _lanes(db, project_id, proposal)
    warnings = _market_warnings(proposal)
    if (asked.days or 1) > 1 and proposal.design == "fixed":
        warnings.append("A fixed study asks everything at once, so its days are ignored.")

    brands = [] if project_id is None else list_brands(db, project_id)
    has_own_brand = bool(proposal.brand) or any(not brand.competitor for brand in brands)
    _check_stopping(proposal, has_own_brand)
    specs = [*map(spec_of, brands), *([BrandSpec(proposal.brand)] if proposal.brand else [])]
    warnings += prompt_warnings(proposal.prompts, specs)
    for provider in dict.fromkeys(provider_for(lane.engine) for lane in lanes):
        try:
            key_of(provider)
        except HowoftenError as error:
            warnings.append(f"{error} Until then its prompts wait.")

    runs_on = {each: len(proposal.cells_on(each)) * proposal.runs for each in proposal.engines}
    total_runs = sum(runs_on.values())
    warnings += _undecided_warnings(proposal, total_runs // proposal.runs)
    cost = sum(lane.price * (total_runs if lane.labels else runs_on[lane.engine]) for lane in lanes)
    if proposal.cap is not None:
        cap = cap_amount(proposal.cap)
        check_cap_covers(cap, max(lanes, key=lambda lane: lane.reserve))
        spare = max(lane.reserve - lane.price for lane in lanes)
        if cost + spare > cap:
            runs = max(1, total_runs * (cap - spare) // cost)
            warnings.append(
                f"The cap of {dollars(proposal.cap)} pays for about {runs:,} of the "
                f"{total_runs:,} answers. The study will stop there."
            )
    return StudyQuote(proposal, lanes, total_runs, to_usd(cost), warnings)


def check_with_providers(proposal: Proposal) -> None:
    """Refuse a country that a provider says it cannot serve. Asking costs nothing."""
    for engine in proposal.engines:
        provider, served = provider_for(engine), None
        if provider.lists_countries:
            with suppress(HowoftenError):  # A missing key has had its warning.
                served = provider(key_of(provider)).countries(engine)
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
    listed = prices(db, project_id)
    return [
        engine
        for engine in engines
        if listed.get(engine, UNPRICED).usd is None and not provider_for(engine).engines[engine]
    ]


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
    total = proposal.runs
    for noun in ("prompt", "engine", "market"):
        if not (chosen := len(getattr(proposal, f"{noun}s"))):
            raise HowoftenError(f"A study needs at least one {noun}.")
        total *= chosen
    if proposal.runs < 1:
        raise HowoftenError("A study needs at least one answer for each prompt.")
    if proposal.settled:
        prompts, markets, engines = map(set, (proposal.prompts, proposal.markets, proposal.engines))
        total -= proposal.runs * sum(
            prompt in prompts and market in markets and engine in engines
            for prompt, market, engine in proposal.settled
        )
    if total > MOST_RUNS:
        raise HowoftenError(f"A study can have {MOST_RUNS:,} answers, not {total:,}. Split it.")
    if len(longest := max(proposal.prompts, key=len)) > LONGEST_PROMPT:
        raise HowoftenError(
            f"A prompt can have {LONGEST_PROMPT:,} characters, and “{longest[:40]}…” has more."
        )
    if proposal.every is not None and not (proposal.days or 1) <= proposal.every <= MOST_DAYS:
        raise HowoftenError(
            f"This study can repeat every {proposal.days} to {MOST_DAYS} days, not every "
            f"{proposal.every}, since rounds must not overlap."
        )


def _lanes(db: Database, project_id: int | None, proposal: Proposal) -> list[Lane]:
    if stray := {*proposal.prices, *proposal.models} - {*proposal.engines}:
        raise HowoftenError(f"A price or model is given for {min(stray)}, which the study lacks.")
    if GROUNDED in proposal.engines and not proposal.accept_grounding_terms:
        raise HowoftenError(GROUNDING_NOTICE, Setting("accept_grounding_terms"))
    listed = prices(db, project_id)
    lanes = []
    for engine in proposal.engines:
        model = proposal.models.get(engine)
        # A listed price is for the default model.
        usual = model in (None, provider_for(engine).engines[engine])
        price = proposal.prices.get(engine, listed.get(engine, UNPRICED).usd if usual else None)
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
        if "location" not in provider_for(engine).conditions(engine, "US"):
            cause = f"{engine_label(engine)} cannot be told where the person asking is"
            if other := next((market for market in proposal.markets if market != "US"), None):
                raise HowoftenError(f"{cause}, so it cannot serve the market {other}. Use US.")
            warnings.append(f"{cause}. Its answers are filed under US.")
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
