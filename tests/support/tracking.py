"""A daily tracker's answers, with a story planted in them."""

from itertools import product
from random import Random

from howoften.core.records import Source
from howoften.data.analysis.change import usual_periods
from howoften.data.analysis.findings.summary import findings
from howoften.data.analysis.scope import Scope
from howoften.data.store.ingest import ingest
from tests.support.runs import run

ENGINES = ("chatgpt", "gemini", "perplexity")


def tracked(db, project, says, *, prompts=12, days=range(28), engines=ENGINES, markets=("US",)):
    """`says(ask)` gives the fields of a run, its names as `names` and links as `cites`; or None."""
    rng, runs = Random(0), []
    for day, number, engine, market in product(days, range(prompts), engines, markets):
        fields = says(Ask(rng, day, number, engine, market))
        if fields is not None:
            names, cites = fields.pop("names", ()), fields.pop("cites", None)
            usual = {
                "answer": " ".join(f"{name} is a solid pick." for name in names) or "It depends.",
                "citations": None
                if cites is None
                else tuple(Source(f"https://{a}") for a in cites),
                "prompt": f"Question {number}?",
            }
            runs.append(run(day=day, engine=engine, market=market, **usual | fields))
    ingest(db, project.id, runs)


class Ask:
    def __init__(self, rng, day, prompt, engine, market):
        self.rng, self.day, self.prompt, self.engine, self.market = rng, day, prompt, engine, market

    def maybe(self, thing, chance):
        return [thing] * (self.rng.random() < chance)


def norvik_at(rate):
    """Norvik alone, by the chance that `rate(ask)` gives."""
    return lambda ask: {"names": ask.maybe("Norvik", rate(ask))}


def found_in(db, project, **filters):
    scope = Scope(project.id, **filters)
    return findings(db, scope, usual_periods(db, scope))


def subjects(found):
    return [(each.kind, each.subject) for each in found.findings]
