"""An engine that invents its answers, for trying everything without a key."""

from collections.abc import Sequence
from random import Random
from typing import ClassVar

from howoften.core.engines import served_by
from howoften.core.matching.names import brand_key
from howoften.core.simulated.answers import cite_sources, write_answer
from howoften.data.collect.providers.base import Json, Outcome, Provider, Question, Reply

INVENTED_BRANDS = ("Quillmere", "Tarnwick", "Ovesta", "Brindlo")
_RATES = (0.02, 0.02, 0.25, 0.45, 0.6, 0.96, 0.96)


class Simulated(Provider):
    label = "The simulated engine"
    engines: ClassVar = served_by("simulated")
    batch_size = 200
    repeatable = True
    simulated = True

    @classmethod
    def request(cls, question: Question) -> Json:
        return question._asdict()

    @classmethod
    def conditions(cls, engine: str, market: str) -> Json:
        return {"surface": "simulated", "location": market}

    def send(self, batch_key: str, requests: Sequence[Json]) -> Sequence[Outcome]:
        return [_invent(Question(**request)) for request in requests]


def true_rate(brand: str, prompt: str) -> float:
    """The steady chance that an answer to this prompt names this brand."""
    return Random(f"{brand_key(brand)} {prompt}").choice(_RATES)


def _invent(question: Question) -> Reply:
    rng = Random(question.key)
    brands = dict.fromkeys([*question.brands, *INVENTED_BRANDS])
    rates = {brand: true_rate(brand, question.prompt) for brand in brands}
    named = [brand for brand, rate in rates.items() if rng.random() < rate]
    named.sort(key=lambda brand: rng.gauss(-rates[brand], 0.3))
    answer, citations = write_answer(rng, named), cite_sources(rng, named)
    return Reply(answer=answer, citations=citations, model="simulated", searched=False, cost=0.0)
