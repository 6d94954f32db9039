"""A quick, seeded cut of benchmarks/findings.py, and proof where there is little to go on."""

from datetime import timedelta

import numpy as np
import pytest

from benchmarks.calibration import Promise
from benchmarks.findings import ROWS
from howoften.core.findings.proof import prove
from howoften.core.simulated.counts import FIRST_DAY
from howoften.core.stats.campaign import campaign_lift
from tests.support.counts import counts, halves, stepped

REPORTS = 100


@pytest.mark.slow
@pytest.mark.parametrize("row", [row for row in ROWS if row[-1]], ids=lambda row: row[0])
def test_promise_holds_on_average_over_its_scenarios(row):
    promise = Promise(*row)
    assert promise.holds(promise.measure(REPORTS // len(promise.scenarios))[:, 0].mean())


def test_a_real_lift_of_prompts_that_are_really_worse_is_hardly_discounted():
    before = np.r_[[0.1] * 6, np.linspace(0.4, 0.9, 24)]
    aimed = np.arange(30) < 6
    lift = campaign_lift(stepped(before, before + 0.3 * aimed), halves(14), aimed)
    assert lift.verdict == "up"
    assert 0 < lift.rebound < 0.05
    assert lift.low < 0.3 < lift.high


def proof_of(found, aimed, picked_on=()):
    latest = FIRST_DAY + timedelta(int(found.days[-1] - found.days[0]))
    return prove(found, np.array(aimed), FIRST_DAY + timedelta(14), picked_on, latest)


def test_with_no_other_prompts_the_proof_says_that_it_has_no_control():
    proof = proof_of(stepped([0.1] * 3, [0.9] * 3), [True] * 3)
    assert (proof.state, proof.controlled) == ("worked", False)


def test_prompts_never_asked_before_cannot_be_checked():
    runs = np.array([[0] * 14 + [1] * 14, [1] * 28])
    assert proof_of(counts(np.zeros((2, 28)), runs), [True, False]).state == "unmeasured"


def test_where_every_earlier_day_picked_the_prompts_the_rebound_is_taken_off():
    found = stepped([0.4] * 30, [0.4] * 30, runs=1)
    aimed = np.argsort(np.argsort(found.hits[:, :14].sum(axis=1))) < 6
    proof = proof_of(found, aimed, [FIRST_DAY + timedelta(day) for day in range(14)])
    assert proof.state != "worked"
    assert proof.lift.rebound > 0.1
