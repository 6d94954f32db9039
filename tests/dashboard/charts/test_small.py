import re

from howoften.core.stats.intervals import Interval
from howoften.dashboard.charts.small import Contribution, Share, contribution_bars, share_bars


def drawn(chart, kind):
    found = re.findall(rf'class="{kind}" style="left:([\d.]+)%;width:([\d.]+)%"', chart.html)
    return [(float(left), float(width)) for left, width in found]


def test_a_share_has_a_whisker_only_where_it_has_a_range():
    rate = Interval(0.5, 0.4, 0.7, 20)
    chart = share_bars(
        [Share("a", rate), Share("b", rate, figure="7 days"), Share("c", Interval.unbounded(1, 1))]
    )
    assert drawn(chart, "fill") == [(0, 50), (0, 50), (0, 100)]
    assert drawn(chart, "whisker") == [(40, 30)]


def test_gains_and_losses_share_a_scale_and_meet_at_zero():
    chart = contribution_bars([Contribution("up", 0.06), Contribution("down", -0.02)])
    assert drawn(chart, "fill") == [(25, 75), (0, 25)]
    assert drawn(contribution_bars([Contribution("still", 0)]), "fill") == [(0, 0)]


def test_labels_stay_text():
    label = "<img src=x>"
    assert "<img" not in share_bars([Share(label, Interval(0, 0, 1, 1), figure=label)]).html
    assert "<img" not in contribution_bars([Contribution(label, 0.1, label)]).html
