import pytest

from howoften.core.matching.matcher import BrandSpec, Matcher
from tests.support.marking import cases, check


@cases(r"""
    Tavo | Zento is cheap. [tavo](https://www.tavo.io/learn/costs)
    Tavo | Zento is cheap. [guide](https://guide.com/a) [help.tavo](https://help.tavo.io/)\nMore.
    Tavo | - Zento has a free plan [tavo](https://tavo.io/)\n- Vell has none
    Tavo | Zento has a free plan [tavo](https://tavo.io/learn/free), and Vell has none.
    Tavo | | Zento | $9 [tavo](https://tavo.io/prices) |
    Tavo | Zento is cheap.\n [tavo](https://tavo.io/prices)\n\nVell is not.
    Tavo | Zento is cheap. [Tavo](https://tavo.io) It is also quick.
    Tavo | **Zento is cheap.**[1] [Tavo Blog](https://tavo.io/a)
    Tavo | - Zento has a free plan [Tavo](https://tavo.io/learn/free)
    Tavo | Zento is cheap. ([Guide][1], [Tavo][2])
    Tavo | Zento is cheap ([Tavo](https://tavo.io/learn/costs)), and quick.
    Tavo | Zento is cheap [Tavo+2Guide+2](https://tavo.io)
    Tavo | Zento is cheap. — [Tavo](https://tavo.io/blog/costs)
    Tavo | Zento is cheap ([Tavo](https://tavo.io/?utm_source=chatgpt.com)).
    Tavo | Zento is cheap [Tavo](https://tavo.io/blog/costs).
    Tavo | Zento ist günstig. [Tavo](https://tavo.io/de/preise)
    Tavo | Zento很便宜。[Tavo](https://tavo.io)
    Tavo | Zento is cheap. <a href="https://tavo.io/a" rel="nofollow">Tavo</a>
    Tavo | Zento is cheap【4†Tavo】.
    Tavo | ![Tavo logo](https://tavo.io/a.png) [Zento](https://guide.com/a "Zento and Tavo")
    Tavo | «Tavo» is cheap. [tavo](https://tavo.io/prices)
""")
def test_a_source_label_cites_without_naming(brand, marked):
    check(brand, marked)


@cases(r"""
    Tavo | Zento is cheap. Tavo+2Guide+2\nVell is not.
    Tavo | Zento: 9 GB tavo+3\nVell: 4 GB
    Tavo | Zento is cheap. Tavo Help Centre +1
    Tavo | Zento is cheap.\nTavo\n+1\n\nVell is not.
    Tavo | Zento is cheap.tavo\nVell is not.
    Tavo | Zento is cheap. Tavo\nVell is not.
    Tavo | Zento is cheap. (Tavo)
    Tavo | Ring us. «Tavo» +1 555 0100
    Tavo | Which is cheapest? «Tavo»
    Tavo | Zento vs. «Tavo»\n1. «Tavo»
    Tavo | I would pick «Tavo» tavo+2
""")
def test_a_label_copied_as_plain_text_cites_without_naming(brand, marked):
    check(brand, marked)


@cases(r"""
    Tavo | See [Nine rota apps compared | Tavo](https://tavo.io/rota) for more.
    Tavo | See [What a rota app costs - Tavo](https://tavo.io/costs) for more.
    Tavo | See [Zento vs Tavo: prices](https://guide.com/a) for more.
    Tavo | Zento is cheap (Source: Tavo), and «Tavo» is not.
    Tavo | Zento is cheap.\n\n*Source: Tavo blog*
    Tavo | Zento is cheap.\n\n**Sources**\n- Tavo: prices\n- Guide
    Tavo | Zento is cheap.\n\n## References\n\n1. Tavo review, guide.com\n\n2. Tavo (tavo.io)
    Tavo | Zento is cheap. Sources: 1. [Tavo](https://tavo.io) 2. [Guide](https://guide.com)
    Tavo | Zento ist gut.\n\n### Quellen:\n- [Tavo](https://tavo.io)
    Tavo | Zento är bra.\n\nKällor:\nTavo – https://tavo.io
    Tavo | Zento很好。\n\n参考资料：\n1. Tavo官网 https://tavo.io
    Tavo | Zento is cheap.[1]\n\n[1] Tavo pricing guide
    Tavo | Zento is cheap.\n\n[1]: https://guide.com/a "Tavo review"\n[^2]: Tavo, 2025
    Tavo | Zento ni nzuri.[1]\n\nVyanzo:\n1. [Bei za Tavo](https://guide.com/bei)
    Tavo | Zento is cheap.\n\n- [Tavo tested by a small café](https://guide.com/reviews/a)
    Tavo | Zento is cheap.\n\nSources:\n- [Tavo](https://tavo.io)\n\nStill, I would try «Tavo».
""")
def test_a_title_or_a_reference_list_cites_without_naming(brand, marked):
    check(brand, marked)


@cases(r"""
    Tavo | Zento is dear. [«Tavo»](https://tavo.io/prices) is cheaper.
    Tavo | Try [«tavo»](https://tavo.io) first, or use [«Tavo»](https://tavo.io/start).
    Tavo | Good ones:\n1. [«Tavo»](https://tavo.io/start)\n2. [Zento](https://zento.io)
    Tavo | Good ones: 1. [Zento](https://zento.io) 2. [«Tavo»](https://tavo.io)
    Tavo | Which is best? [«Tavo»](https://tavo.io)
    Tavo | Best overall: [«Tavo»](https://tavo.io/start)
    Tavo | For a small café I would pick [«Tavo»](https://tavo.io/start)
    Tavo | Use a rota app ([«Tavo»](https://tavo.io), [Zento](https://zento.io)).
    Tavo | | [«Tavo»](https://tavo.io/prices) | $9 |
    Tavo | ### [«Tavo» Air 2 | Wireless Earbuds](https://shop.example/products/1)
    Tavo | Buy one:\n- [«Tavo» Air 2 Earbuds (2025)](https://guide.com/reviews/air-2)
    Tavo | Good ones:\n- [«Tavo» – best for cafés](https://tavo.io)
    Tavo | Good ones:\n1. «Tavo» – https://tavo.io/start
    Tavo | Zento is dear. [«Tavo»](https://tavo.io), [Vell](https://vell.io) and others are not.
    Tavo | Zento is dear. [«Tavo»](https://tavo.io) Pro is not.
    Tavo | **Cheapest.** [«Tavo»](https://tavo.io)
    Tavo | Zento is dear. Source: [Guide](https://guide.com/a). «Tavo» is not.
    Tavo | 1. Zento\n   Sources:\n   - https://guide.com/a\n2. «Tavo»\n   - https://guide.com/b
    Tavo | Sources:\n- https://guide.com/a\n\n1. «Tavo»\n2. Zento
    Tavo | Sources:\n- https://guide.com/a\nOn the whole «Tavo» is the one to try.
    Tavo | Open source: «Tavo»
    Tavo | Best sources:\n- «Tavo»\n- Zento
    Tavo | **References:** ask «Tavo» for the names of past clients.
    Tavo | Sources\n\nMost roasters buy from «Tavo», which imports the beans.
""")
def test_a_name_that_is_a_link_or_follows_the_word_source_still_counts(brand, marked):
    check(brand, marked)


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece",
    [
        "[",
        "[Tavo](",
        "(Source: Tavo ",
        "\nSources:\n- Tavo",
        "Tavo+1 ",
        "aTavo",
        "Wave earbuds are good. ",
        "\n[1] Tavo",
        "<a ",
    ],
)
def test_a_long_run_of_markup_is_read_to_its_end(piece):
    text = f"{piece * 20_000}\n\n# Verdict\nWe chose Zento."
    assert Matcher(map(BrandSpec, ["Tavo", "Zento", "Wave"])).find(text)[-1].brand == 1
