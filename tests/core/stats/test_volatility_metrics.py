"""Expected values are worked out on paper, in the comment or expression beside each."""

import numpy as np
import pytest

from howoften.core.stats.volatility.metrics import METRICS, Cited, Limits, Runs, measure_volatility
from howoften.core.stats.volatility.similarity import words, words_missing_from

NAN = np.nan


def make_runs(lists, *, days=None, domains=None, pages=None, texts=None, **labels):
    """One cell in which our brand is "N"; every letter is a brand, a site or a page."""
    count = len(lists)
    ranks = np.array([brands.find("N") + 1 for brands in lists])
    domains, pages, texts = (given or [None] * count for given in (domains, pages, texts))
    unknown = np.full(count, NAN)
    return Runs(
        cells=np.zeros(count, dtype=int),
        days=np.array(days or [1] * count),
        ranks=ranks,
        recommended=np.array(labels.get("recommended", ranks > 0), dtype=float),
        polarity=np.array(labels.get("polarity", unknown), dtype=float),
        abstained=np.array(labels.get("abstained", unknown), dtype=float),
        has_citations=np.array([cited is not None for cited in domains]),
        has_text=np.array([text is not None for text in texts]),
        read_lists=lambda rows: [lists[row] for row in rows],
        read_citations=lambda rows: [
            Cited(set(domains[row]), set(pages[row] or "")) for row in rows
        ],
        read_words=lambda rows: [words(texts[row]) for row in rows],
    )


def figures(runs, design="fixed", **options):
    tallies = measure_volatility(runs, 1, design=design, **options)
    return {
        metric: (pytest.approx(tally.total[0] / tally.weight[0]), tally.pairs[0])
        for metric, tally in tallies.items()
        if tally.weight[0]
    }


@pytest.mark.parametrize(("days", "design"), [([1, 1, 1, 1], "fixed"), ([1, 2, 3, 4], "rolling")])
def test_four_runs_give_figures_in_their_own_design_only(days, design):
    runs = make_runs(["NZ", "ZN", "ZQ", "NZ"], days=days, domains=["ab", "ac", "c", "ab"])
    found = figures(runs, design)
    assert found["flip_rate"] == (2 / 3, 3)
    assert found["rank_churn"] == (1.0, 2)
    assert found["domain_jaccard"] == ((1 / 3 + 1 / 2 + 0) / 3, 3)
    assert figures(runs, "rolling" if design == "fixed" else "fixed") == {}


def test_one_run_measures_nothing():
    assert figures(make_runs(["N"], domains=["a"], texts=["Hello"], abstained=[0])) == {}


def test_mention_instability_by_pair_and_by_run():
    runs = make_runs(["N", "Z", "Z", "N", "N"])
    assert figures(runs)["mention_instability"] == (2 / 4, 4)
    assert figures(runs)["mention_instability_per_run"] == (2 / 5, 4)
    assert figures(runs, rule="all")["mention_instability"] == (3 * 2 / 10, 10)
    assert figures(runs, rule="baseline")["mention_instability"] == (2 / 4, 4)


def test_flips_skip_pairs_without_a_label():
    runs = make_runs(["N"] * 5, recommended=[1, 0, 0, NAN, 1])
    assert figures(runs)["flip_rate"] == (1 / 2, 2)
    assert figures(runs)["mention_instability"] == (0, 4)


def test_top_three_is_a_set_that_ignores_order_and_later_places():
    runs = make_runs(["NABC", "BANQ", "BAQN", "", ""])
    assert figures(runs)["top_three_changed"] == (2 / 3, 3)


def test_rank_churn_and_its_variants():
    found = figures(make_runs(["NAB", "ABCN", "AB", "ABCN", "ABCN"]))
    assert found["rank_churn"] == ((3 + 0 + 0) / 3, 3)
    assert found["rank_moved"] == (1 / 3, 3)
    assert found["rank_churn_with_absence"] == ((3 + 1 + 1 + 0) / 4, 4)


def test_dropping_out_of_an_answer_that_names_nobody_is_not_first_place():
    assert figures(make_runs(["NAB", ""]))["rank_churn_with_absence"] == (4 - 1, 1)


def test_citations_skip_two_empty_sets_and_runs_where_none_were_recorded():
    runs = make_runs(
        ["N"] * 5, domains=["ab", None, "acd", "", ""], pages=["12", None, "1345", "", ""]
    )
    found = figures(runs)
    assert found["domain_jaccard"] == ((1 / 4 + 0) / 2, 2)
    assert found["url_jaccard"] == ((1 / 5 + 0) / 2, 2)
    assert found["domain_churn"] == ((3 / 4 + 1) / 2, 2)
    assert found["domains_new"] == ((2 / 4 + 0) / 2, 2)
    assert found["domains_dropped"] == ((1 / 4 + 1) / 2, 2)


def test_sites_without_pages_leave_page_similarity_unmeasured():
    found = figures(make_runs(["N", "N"], domains=["a", "a"], pages=["1", ""]))
    assert found["domain_jaccard"] == (1, 1)
    assert "url_jaccard" not in found


def test_text_similarity_compares_sets_of_words():
    texts = ["The red fox, the FOX.", "**The** brown fox https://a.com/red", None]
    assert figures(make_runs(["N"] * 3, texts=texts))["text_similarity"] == (2 / 4, 1)


def test_words_stay_whole_in_scripts_with_vowel_signs():
    assert words("हिन्दी किताब, Größe") == {"हिन्दी", "किताब", "grösse"}


def test_sentiment_drift_needs_the_brand_in_both_answers():
    runs = make_runs(["N", "N", "N", "Z", "N"], polarity=[1, 1, -1, NAN, 0])
    assert figures(runs)["sentiment_drift"] == (1 / 2, 2)


def test_abstention_variance_is_that_of_the_indicator():
    runs = make_runs(["Z"] * 4, abstained=[1, 0, 0, 0])
    assert figures(runs)["abstention_variance"] == (np.var([1, 0, 0, 0]), 3)


def test_a_difference_between_days_stays_out_of_the_fixed_design():
    runs = make_runs(["N", "N", "Z", "Z"], days=[1, 1, 2, 2], abstained=[0, 0, 1, 1])
    fixed, rolling = (figures(runs, design, rule="all") for design in ("fixed", "rolling"))
    assert (fixed["mention_instability"], fixed["abstention_variance"]) == ((0, 2), (0, 2))
    assert (rolling["mention_instability"], rolling["abstention_variance"]) == ((1, 4), (0.25, 4))


def test_a_sample_says_so_and_stays_near_the_full_figure():
    runs = make_runs(["N", "Z"] * 100)
    tallies = measure_volatility(runs, 1, design="fixed", rule="all", limits=Limits(labels=2000))
    tally = tallies["mention_instability"]
    assert (tally.sampled, tally.pairs[0]) == (True, 2000)
    assert tally.total[0] / 2000 == pytest.approx(100 * 100 / 19900, abs=0.04)
    assert tuple(tallies) == METRICS


def test_differences_leave_markdown_and_links_alone():
    first = "1. **Zento**: fast, cheap\n2. Alda [a](https://a.com/x) 耳机好"
    second = "- zento: slow\n- Alda [a](https://b.com/y) 耳机差"
    left, right = words_missing_from(second, first), words_missing_from(first, second)
    assert [first[start:end] for start, end in left] == ["fast, cheap", "好"]
    assert [second[start:end] for start, end in right] == ["slow", "差"]
