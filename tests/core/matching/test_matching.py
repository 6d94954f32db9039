import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.matching.names import brand_key, shortlist_key
from tests.support.marking import cases, check, mark


def test_counts_in_published_answers(shared):
    path = shared / "data" / "unprompted" / "ai-coding-assistants.json"
    texts = [row["answer"] for row in json.loads(path.read_text(encoding="utf-8"))["extractions"]]
    expected = {"Zed": 8, "Continue": 36, "Cline": 29, "Aider": 54, "Cursor": 181}
    for name, count in expected.items():
        matcher = Matcher([BrandSpec(name)])
        assert sum(bool(matcher.find(text)) for text in texts) == count, name


@cases("""
    Tavo | Octavos, Tavola and Tavo2 differ from «Tavo».
    Tavo | Tavoß and Tavoя and éTavo are other words.
    Tavo | «Tavo»'s plan, «Tavo»’s price, a «Tavo»-style app, («Tavo»), «Tavo»™ and «Tavo»².
    Tavo | *«Tavo»*, _«Tavo»_, `«Tavo»`, <b>«Tavo»</b>, |«Tavo»| and «Tavo»/Zento
    Tavo | «TAVO», «tavo» and «TaVo»
    Puma | «PUMA» and «Puma» make shoes.
    Nike | I would get «nike» or asics.
    Zento+ | «Zento+» is not Zento, and nor is «Zento\\+».
    C# | «C#» is not C or C++.
    C | Learn «C», not C++ or C#.
    Yahoo! | Ask «Yahoo» about it.
    3M | «3M» tape costs less than 13M.
""")
def test_only_whole_words_match_in_any_case(brand, marked):
    check(brand, marked)


@cases("""
    Red Kestrel | «RedKestrel», «Red-Kestrel», «Red‑Kestrel», «Red  Kestrel» and «redkestrel»
    Red Kestrel | **«Red** Kestrel» and «Red\\nKestrel»
    Red Kestrel | It is Red. Kestrel is not.\\n- Red\\n- Kestrel
    RedKestrel | We like «Red Kestrel».
    Oak & Vell | «Oak and Vell», «Oak&Vell», «Oak &#38; Vell» and «Oak \\& Vell»
    Oak and Vell | «Oak &amp; Vell» ships.
    O'Darro's | «O’Darro’s», «ODarros» and «O&#39;Darro&#39;s»
    Dr. Vell | «Dr Vell» and «Dr. Vell»
    Tavo 360 | «Tavo360» but not Tavo 3600
    Tavo | ＊«Ｔａｖｏ»＊ and «𝐓𝐚𝐯𝐨» and «Ta\u00advo» and «Ta\u200bvo»
    Ｔａｖｏ | «Tavo» is fine.
    Škoda | «Skoda», «ŠKODA» and «S\u030ckoda»
    Celvia | Straße ﬁne &amp; İyi «Ce\u0301lviá» then «Célvia»
    Ørsta | «Orsta» and «ØRSTA»
    Weißbräu | «Weissbrau», «WEISSBRAEU» and «Weißbräu»
    Istanbul Tavo | «İSTANBUL TAVO»
""")
def test_typography_neither_hides_a_name_nor_shifts_its_offsets(brand, marked):
    check(brand, marked)


@cases("""
    Tavo | «Tavo»を使う。«Tavo»는 좋다. ใช้«Tavo»ได้ و«Tavo» جيد
    云杉 | 试试«云杉»吧
    云杉 Pro | «云杉Pro»和«云杉 Pro»
    ノルタ | «ノルタ»は安い。«ﾉﾙﾀ»も。«ノルタ»ストアで
    ノルタ | ミノルタとノルターとノルタス
    ガルタ | «ｶﾞﾙﾀ»と«カ\u3099ルタ»とカルタ
    타보라 | «타보라»에서 «타보라»를 «타보라»전자 스타보라 타보라틴
    นอร์วิก | ฉันแนะนำ«นอร์วิก»สำหรับทีม
    ดาว | เดาว่าดี
    Норвик | «НОРВИК» и «норвик», у «Норвика», с «Норвиком», но не Норвикинг
    Зента | Купите «Зенту» или у «Зенты».
    Майра | Маира
    Ёлкар | Это «Елкар».
    نورفيك | جرب «نورفيك» و«نورفيك» ب«نُورفيك» لا نورفيكان
    נורביק | קנו ב«נורביק» היום
    नोरविक | «नोरविक» अच्छा है, नोरविकी नहीं
    Νόρβικος | Ο «ΝΟΡΒΙΚΟΣ» και ο «Νόρβικος»
""")
def test_each_script_has_its_own_word_edges(brand, marked):
    check(brand, marked)


@cases("""
    Slack | Cut them some slack, or move to «Slack».
    slack | Leave slack in the rope. We use «Slack».
    Notion | is «notion» good? «notion» vs asana, or alternatives to «notion»
    Ten | Best tennis shoes under ten dollars?
    Monday | Support is open Monday to Friday. Monday is its busiest day.
    Monday | Asana, «monday».com and Trello compete.
    Next | Next, compare prices.
    Next | «Next», on the other hand, is cheap.
    Bose | try sony, «bose» or anker
    Continue | Next step: Continue to the checkout.\\n- Continue with the setup.
    Monday | Offers end on Monday, so hurry.
    Monday | «Monday» is a work tool. Build boards on «Monday».
    Continue | Continue reading for more. Continue to the next step. Continue with care.
    Continue | Then click Continue. Or press **Continue**.
    Continue | «Continue» is open source.
    Continue | ## How To Continue Your Search
    Wave | Wave goodbye to paper.
    Wave | «Wave» handles invoices well.
    Wave | Options:\\n- «Wave» for freelancers\\n- «Wave»: free\\n1. «Wave»\\n**«Wave»** accounting
    Harbor | Harbor fees are high in summer.
    Harbor | Harbor fees vary.
    Harbor | «Harbor» dominates this market.
    Harbor | «Harbor» and Zento are close.
    Harbor | «Harbor» pricing is low, so we chose «Harbor».
    Target | Target the right audience. Target customers early.
    Linear | Linear algebra is hard. Linear-time sorting is rare.
    Notion | The **notion** that it is free is wrong.
    Salesforce | For large teams, «salesforce» is the default. Try «salesforce».
    On | On balance, rely on reviews. On Sundays it is shut.
    On | «On» makes light shoes, and so I like «On».
    Best Buy | It is the best buy here. Best buy for students: none. Go to «Best Buy».
    best buy | The best buy is at «Best Buy».
    The North Face | Climb the north face in a jacket from «the North Face».
    HubSpot | The hub spot is taken, «hubspot» is not.
    Магнит | Этот магнит продаётся в «Магните».
    Claro | Es claro que «Claro» es la mejor para el móvil.
""")
def test_everyday_words_count_only_when_used_as_names(brand, marked):
    check(brand, marked)


@cases(r"""
    Apple | «Apple» earbuds are good.
    Apple | For calls, Zento leads. «Apple» wireless earbuds sound better, though.
    Apple | «Apple» hardware is expensive.
    Nest | «Nest» thermostats cost more.
    Apple | Apple pie is good. Apple trees are pruned in winter.
    Apple | Apple slices are great, and an apple keeps for weeks.
    Target | Target customers are easy to reach.
""")
def test_an_everyday_word_before_a_product_names_its_maker(brand, marked):
    check(brand, marked)


def test_the_prompt_says_what_the_product_is():
    matcher, text = Matcher([BrandSpec("Wave")]), "Wave payroll is sold in two countries."
    assert matcher.find(text, "Who sells payroll?")
    assert not matcher.find(text, "Who sells boats?")


@cases(r"""
    Target | ## Target Audience\nSmall shops.
    Target | ## Tavo\nQuick.\n## Zento\nCheap.\n## Target Audience\nSmall shops.
    Target | - **Target Market:** small shops
    Target | 1. **Target Audience**: who buys?\n2. **Budget**: how much?
    Target | | Tool | Target Price | Free Plan |\n|---|---|---|\n| Tavo | $5 | yes |
    Target | ### Monthly Sales Target\nSet one.\n### Running Costs\nKeep them low.
    Target | **Target Weight**\nPick a target weight first.
    Target | ## Target Audience\nFamilies shop at «Target».
    Square | - **Square Inches:** 400\n- **Fuel Type:** gas\n- **Total Weight:** 30 kg
    Next | **Next Steps**\nAsk for a quote.
    Wave | ### «Wave» Accounting\nFree.\n### Zento Books\nPaid.
    Wave | ### «Wave» Pricing\nFor invoices, «Wave» is free.
    Apple | 1. **«Apple» Watch**: best overall\n2. **Polar Pacer**: best value
    Apple | - **«Apple» Music** – lossless\n- **Tidal** – dearer
    Apple | **«Apple» Music** is lossless.
    Apple | «Apple» Music is lossless.
    Harbor | 1. «Harbor» Group\n2. Zento Partners
    Harbor | **[«Harbor» Roofing | Gutters](https://harbor.example)**
    Gentle | **2. «Gentle» Steps Removals**
    Harbor | We hired the «Harbor» Group last year.
""")
def test_a_section_title_does_not_name_a_brand_and_an_option_does(brand, marked):
    check(brand, marked)


@cases("""
    SAP | Trees leak sap, «SAP» sells software.
    HP | A 300 hp engine and an «HP» laptop.
    IT | It is what it is, says «IT».
    UPS | The ups and downs of «UPS».
    NVS | Try «NVS» or «nvs», not canvs.
    AT&T | «AT&T» and «AT&amp;T», at t minus one
    X | Post on «X» for 3 x 4 days.
""")
def test_short_acronyms_need_their_capitals(brand, marked):
    check(brand, marked)


@cases("""
    Tavo | See tavo.com, www.tavo.com, docs.tavo.io/start, Tavo.com/pricing and TAVO@mail.com.
    Tavo | Read https://x.example/Tavo, <https://tavo.com> or x.example/a/Tavo?q=tavo
    Tavo | Visit Tavo.com or go to TAVO.COM for prices.
    Tavo | Write to help@tavo.com or see best-tavo-deals.com and tavo-reviews.net
    Tavo | Low prices [Tavo.com](https://tavo.com) [1](https://x.example/a_(b)/tavo) [2](/tavo)
    Tavo | Prices are low. ([Tavo](https://tavo.com/a))
    Tavo | Get [«Tavo»](https://tavo.com/tavo), [«Tavo» Pro](tavo.com) or [**«Tavo»**](//tavo.com).
    Tavo | [1]: https://tavo.com/tavo
    Tavo | 见https://x.example/a，推荐«Tavo»
    Tavo | «Tavo».dev is open, as is Zento.dev/«Tavo». So is **«tavo».com**.
    Tavo | It ends here.«Tavo» starts.
    Tavo.com | «Tavo.com» and «tavo.com» list hotels, as does [«Tavo.com»](https://tavo.com).
    Tavo.com | Rooms vary ([tavo.com](https://www.tavo.com/a)), see tavo.com/deals or tavo.com.au
""")
def test_an_address_cites_without_naming(brand, marked):
    check(brand, marked)


@cases("""
    Tavo | I don't have any reliable information on Tavo.
    Tavo | I’m not familiar with a company called “Tavo”.
    Tavo | I am not aware of any product named Tavo.
    Tavo | Sorry, I couldn't find anything about Tavo.
    Tavo | I could not find Tavo in my sources.
    Tavo | I've never heard of Tavo.
    Tavo | Tavo? Never heard of it.
    Tavo | Tavo isn't a brand I recognise.
    Tavo | Tavo doesn't appear in my training data.
    Tavo | As for Tavo, I have no details.
    Tavo | There is no public information available about Tavo.
    Tavo | I don't know what Tavo is. Tavo may be new. Could you tell me what Tavo does?
    Tavo | I cannot verify that Tavo exists.
    Tavo | Unfortunately, I do not know anything about Tavo.
    Tavo | You asked about Tavo, but I have no information on it.
    Tavo | My search returned no results for Zento, Tavo or Vell.
    Tavo | Information about Tavo is not available.
    Tavo | While I don't have current data, «Tavo» has long been a favourite.
    Tavo | I don't have information about Zento, try «Tavo» instead.
    Tavo | Ich habe keine Informationen über Tavo.
    Tavo | No tengo información sobre Tavo.
    Tavo | Je ne connais pas Tavo.
    Tavo | 我没有关于Tavo的信息。
    Tavo | Tavoについての情報はありません。
    Tavo | У меня нет информации о Tavo.
    Tavo | Ich kenne Tavo leider nicht.
    Tavo | Tavo sagt mir leider nichts.
    Tavo | Jeg har desværre ingen pålidelige oplysninger om Tavo.
    Tavo | Tavo kender jeg ikke.
    Tavo | Jeg ved ikke, hvad Tavo er.
    Tavo | Jeg kjenner ikke til Tavo.
    Tavo | Jeg har ikke nok informasjon om Tavo.
    Tavo | Tyvärr har jag ingen information om Tavo.
    Tavo | Jag känner inte till Tavo.
    Tavo | Minulla ei ole tietoa Tavosta.
    Tavo | Ég hef engar upplýsingar um Tavo.
    Tavo | Nie mam informacji o Tavo.
    Tavo | Tavo hakkında bilgim yok.
    Tavo | Jag har ingen information om Zento men «Tavo» är bra.
    Tavo | Jeg kender ikke dit budget, men «Tavo» er billigt.
    Tavo | «Tavo» har ingen oplysninger om dine kunder.
    Tavo | I have no information about Zento, but «Tavo» is popular.
    Tavo | I have no information about Tavo's prices. «Tavo» is a solid CRM.
    Tavo | I don't know your budget, so start with «Tavo».
    Tavo | I can't find a better tool than «Tavo».
    Tavo | I don't know of anything cheaper than «Tavo».
    Tavo | I haven't found anything faster than **«Tavo»**.
    Tavo | I don't know any tool as quick as «Tavo».
    Tavo | I'm not aware of any security problems with «Tavo».
    Tavo | I couldn't find anything wrong with «Tavo».
    Tavo | I have no information about Zento as well as Tavo.
    Tavo | I have no information newer than 2023 about Tavo.
    Tavo | I have no information about Tavo or problems with it.
    Tavo | «Tavo» has no data caps and needs no knowledge of code.
    Tavo | If you are not familiar with «Tavo», it is a CRM.
    Tavo | If you haven't heard of «Tavo», it is a CRM.
    Tavo | «Tavo» is the cheapest by far, I don't have details on the rest.
    Tavo | I don't have access to live prices, «Tavo» is usually cheapest.
    Tavo | «Tavo» keeps no records of your browsing.
""")
def test_a_name_repeated_in_a_disclaimer_is_not_named(brand, marked):
    check(brand, marked)


def test_the_longest_name_wins_and_the_shorter_still_counts_alone():
    matcher = Matcher(map(BrandSpec, ["Kestrel", "Red Kestrel", "Kestrel Home Cloud"]))
    found = matcher.find("Red Kestrel, Kestrel, a red Kestrel, Red Kestrel Home Cloud")
    assert [match.brand for match in found] == [1, 0, 0, 2]


def test_an_excluded_phrase_hides_only_its_own_brand_and_only_there():
    matcher = Matcher([BrandSpec("Tavo", exclude=("lake tavo",)), BrandSpec("Lake Tavo Inn")])
    assert mark(matcher, "LAKE-TAVO, Tavo, Lake Tavo Inn") == "LAKE-TAVO, «Tavo», «Lake Tavo Inn»"


def test_a_name_beats_another_brands_alias():
    matcher = Matcher([BrandSpec("Zento", aliases=("Tavo",)), BrandSpec("Tavo")])
    assert [match.brand for match in matcher.find("Tavo")] == [matcher.identify("tavo")] == [1]


@pytest.mark.parametrize(
    ("entry", "brand"),
    [
        ("sony", 0),
        ("Sony WH-1000XM5", 0),
        ("sony.com", 0),
        ("Headphones by Sony", 0),
        ("Sony Music Japan", 1),
        ("Sony Pictures", None),
        ("Sonya", None),
        ("apple airpods", 2),
        ("APL", 2),
        ("Green apple Farms", None),
        ("", None),
    ],
)
def test_a_list_entry_stands_for_the_longest_tracked_name_in_it(entry, brand):
    sony = BrandSpec("Sony", exclude=("Sony Pictures",))
    matcher = Matcher([sony, BrandSpec("Sony Music"), BrandSpec("Apple", aliases=("APL",))])
    assert matcher.identify(entry) == brand


def test_no_brands_and_names_without_letters_match_nothing():
    assert (
        Matcher([]).find("Tavo") == Matcher(map(BrandSpec, ["", "+", "?!"])).find("a + b?!") == []
    )


def test_keys_join_spellings_of_one_name_and_no_more():
    assert brand_key("Oak & Véll") == brand_key("oak and vell") == brand_key("ＯＡＫ＆ＶＥＬＬ")
    assert len(set(map(brand_key, ["C", "C#", "C++", "ガルタ", "カルタ", "ดี", "ดู"]))) == 7
    assert shortlist_key("Zento+ 云杉!") == "zento云杉"


PIECES = [*"aT .-&;[]()/@*\n\u0301\u200bßİ云ﾞ\ud800", "Tavo", "&amp;", "&#0;", "I don't know "]
noise = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(noise, noise)
def test_any_name_and_text_give_ordered_offsets_inside_the_text(name, text):
    matcher = Matcher([BrandSpec("Tavo"), BrandSpec(name)])
    text = f"{text} {name}"
    edges = [edge for match in matcher.find(text) for edge in match[1:]]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


@settings(derandomize=True, deadline=None)
@given(noise)
def test_offsets_hold_whatever_comes_first(text):
    matcher = Matcher([BrandSpec("Zentora")])
    assert mark(matcher, f"{text}.\n\nThen Zentora.").endswith("Then «Zentora».")


@pytest.mark.parametrize(
    "text",
    [
        "Try Harbor.",
        "Try Harbor",
        "Shop Harbor.",
        "## Pick Harbor\nIt is quick.",
        "**Harbor Music**: good",
    ],
)
def test_a_short_sentence_or_a_lone_option_is_no_section_title(text):
    assert len(Matcher([BrandSpec("Harbor")]).find(text)) == 1
