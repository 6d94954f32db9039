"""Which rows of an answer head an option. A doubtful title is judged by the company it keeps."""

from collections import Counter, defaultdict

from howoften.core.discovery.answer import Answer
from howoften.core.discovery.makers import is_model
from howoften.core.discovery.rows import Row, Series
from howoften.core.discovery.titles import Title, Titles
from howoften.core.discovery.usage import Reading, is_acronym
from howoften.core.matching.words import is_everyday


class Options:
    """One answer's layout, read from the top."""

    def __init__(self, answer: Answer, laid_out: list[Series], titles: Titles) -> None:
        self._answer, self._titles, self._usage = answer, titles, titles.usage
        self._blocks = answer.layout.blocks
        self.names: list[str] = []
        self.labels: list[str] = []
        """Titles that were read as something else, such as a side of each option."""
        self.unvouched: list[str] = []
        """The first list that looks like names and comes back, but holds no sure one."""
        self.holders: set[int] = set()
        """The blocks that head an option. What stands under them describes it."""
        self._sides: defaultdict[int, set[str]] = defaultdict(set)
        for row in (row for each in laid_out if each.kind != "heading" for row in each.rows):
            if row.lead.before_colon:
                self._sides[self._blocks[row.block].parent].update(row.lead.names[:1])
        self._lists = {
            self._parent(each): names for each in laid_out if (names := self._list(each))
        }
        """The names listed under a heading, which is then a town or a category."""
        for series in laid_out:
            self._read(series)

    def _read(self, series: Series) -> None:
        chosen: list[Title] = []
        if not self._is_held(series.rows[0].block) or self._list(series):
            rows = self._without_sides(series.rows)
            chosen = self._choose(series, self._titles.of(series._replace(rows=rows)))
        if series.kind == "header" and len(chosen) < 2:
            return
        for title in chosen:
            self.names += title.names
            if len(chosen) > 1 or series.numbered or self._sides[title.row.block]:
                self._hold(title.row.block)
        taken = {title.row.lead for title in chosen}
        left = (row.lead for row in series.rows if row.lead not in taken)
        self.labels += (lead.names[0] for lead in left if lead.names and not lead.goes_on)

    def _hold(self, place: int) -> None:
        self.holders.add(place)
        # A bold line straight below a title, such as a shop's hours, is part of that title.
        title = self._blocks[place]
        for below in self._blocks[place + 1 : place + 2]:
            is_next_line = self._answer.text.count("\n", title.end, below.start) == 1
            if (
                is_next_line
                and title.kind == below.kind == "heading"
                and below.depth >= title.depth
            ):
                self.holders.add(place + 1)

    def _is_held(self, place: int) -> bool:
        while (place := self._blocks[place].parent) >= 0:
            if place in self.holders:
                return True
        return False

    def _parent(self, series: Series) -> int:
        return self._blocks[series.rows[0].block].parent

    def _list(self, series: Series) -> list[str]:
        """Its names, if it is mostly names and stands under a plain heading."""
        above = self._blocks[self._parent(series)]
        if above.kind != "heading" or above.numbered or not (series.bold or series.numbered):
            return []
        named = [names[0] for row in series.rows if (names := self._titles.sure(row.lead))]
        return named if len(named) > 1 and 3 * len(named) >= 2 * len(series.rows) else []

    def _without_sides(self, rows: list[Row]) -> list[Row]:
        """A list with no indents gives "Weight:" again for each option."""
        leads = (row.lead for row in rows if row.lead.before_colon and not row.lead.goes_on)
        labels = [lead.names for lead in leads if lead.names]
        if len(set(labels)) == len(labels):
            return rows
        again = {each for each, count in Counter(labels).items() if count > 1}
        sides = {each for each in again if not (self._usage.inside[each[0]] or is_model(each[0]))}
        # Where every row is a side, the first is the one that says "Name:".
        return [row for row in rows if row.lead.names not in sides] or [
            row for row in rows if row.lead == rows[0].lead
        ]

    def _choose(self, series: Series, titles: list[Title]) -> list[Title]:
        sure = [title for title in titles if title.reading is Reading.NAME]
        tally = Counter(title.reading for title in titles if title.names or not series.numbered)
        if tally[Reading.PLACE] >= max(2, len(sure)):
            # The rest are towns that nothing gave away, unless they name a trade.
            return [each for each in sure if self._usage.is_common(each.name.split()[-1])]
        is_advice = len(self.names) > 1 and 2 * len(sure) <= len(titles) and not series.numbered
        is_advice &= not any(is_model(each.name) for each in sure)
        is_stray = len(sure) == 1 and len(titles) > 2 and self._titles.is_only_rare(sure[0].name)
        if is_advice or is_stray or len(sure) < tally[Reading.WORD]:
            sure = [each for each in sure if not self._is_one_more_label(each)]
        if series.kind == "heading" and not series.numbered:
            is_odd = len(sure) == 1 or 2 * len(sure) < len(titles)
            sure = [each for each in sure if not self._is_topic(each, is_odd=is_odd)]
        doubtful = [
            title
            for title in titles
            if title.names and title.reading is not Reading.NAME
            if not self._answer.asks_about(title.name)
        ]
        against = sum(title.reading in (Reading.WORD, Reading.PLACE) for title in titles)
        comes_back = (
            len(titles) > max(2, 5 * against)
            and all(self._titles.leads[title.name] > 1 for title in doubtful)
            and 2 * sum(" " in title.name for title in doubtful) > len(doubtful)
        )
        if comes_back and not sure and not self.unvouched:
            plain = (each for each in doubtful if each.reading is Reading.OPEN)
            self.unvouched = [each.name for each in plain if not each.is_label]
        has_company = sure and not (is_advice and 2 * len(sure) < len(titles) and not comes_back)
        vouched = [
            title
            for title in doubtful
            if self._stands_out(title, series, sure, against, len(titles))
            or (
                has_company
                and self._keeps_company(title, series, sure, against, comes_back=comes_back)
            )
        ]
        return sure + vouched

    def _is_one_more_label(self, title: Title) -> bool:
        """Among everyday labels, a rare word or two before a colon is no name."""
        name = title.name
        if (
            not title.is_label
            or name.count(" ") > 1
            or is_model(name)
            or self._usage.has_site(name)
        ):
            return False
        return not (is_everyday(name) and self._usage.inside[name])

    def _is_topic(self, title: Title, *, is_odd: bool) -> bool:
        """A heading such as "Norvik Alternatives", or a town's, only says what follows."""
        name, last = title.name, title.name.rpartition(" ")[2]
        if self._usage.has_site(name) or is_model(name):
            return False
        if below := self._lists.get(title.row.block):
            return not any(each.startswith(name) or is_model(each) for each in below)
        if last == name or self._usage.inside[name] or not is_everyday(last):
            return False
        leads_on = title.is_label and not title.row.part(1).names
        return leads_on or (is_odd and not self._sides[title.row.block])

    def _stands_out(
        self, title: Title, series: Series, sure: list[Title], against: int, size: int
    ) -> bool:
        """Whether its own place makes a name of it."""
        sides = self._sides[title.row.block]
        if sides and any(sides & self._sides[each.row.block] for each in sure):
            return True
        if title.reading is not Reading.OPEN:
            return False
        name = title.name
        # No dictionary can speak for initials, or for a script or language that has none.
        is_mute = self._answer.language is None or name.lower() == name.upper() or is_acronym(name)
        is_listed = series.numbered or (bool(sure) and series.kind != "heading")
        return self._is_echoed(title) or (is_mute and is_listed and 2 * against < size)

    def _keeps_company(
        self, title: Title, series: Series, sure: list[Title], against: int, *, comes_back: bool
    ) -> bool:
        """Whether the sure names beside it do."""
        name = title.name
        like = [each.row.block for each in sure if each.is_label == title.is_label]
        between = len(like) > 1 and like[0] < title.row.block < like[-1]
        if title.reading is not Reading.OPEN:
            in_place = series.numbered or between or self._is_echoed(title)
            return in_place and len(sure) > max(1, against)
        if name.islower() or between or (title.part != title.row.lead and len(sure) > 1):
            return True
        if series.kind == "heading" and not series.numbered:
            if comes_back and 2 * len(sure) < len(series.rows):
                return " " in name and self._body(title) in map(self._body, sure)
            return " " in name and is_acronym(name.split()[0]) and len(sure) > 2
        if comes_back and " " in name:
            return True
        if len(sure) < against:
            return False
        if title.is_label and not series.numbered:  # Remarks follow the names, and do not lead.
            is_long = name.count(" ") > (len(like) < 3) and not self._usage.is_common(
                name.split()[0]
            )
            return not against and (is_long or (len(like) > 1 and title.row.block < like[0]))
        return series.numbered or series.bold or series.kind == "row" or len(sure) > 1 or comes_back

    def _body(self, title: Title) -> list[str]:
        return [block.kind for block in self._blocks if block.parent == title.row.block]

    def _is_echoed(self, title: Title) -> bool:
        """Whether the words under a title open with it, as in "Harbor: Harbor is cheap"."""
        place, rest = title.row.block, title.row.part(1)
        if title.is_label and rest.names:
            return rest.names[0] == title.name and rest.goes_on
        return any(
            below.kind == "paragraph"
            and below.parent == place
            and self._answer.layout.words(below).replace("*", "").startswith(f"{title.name} ")
            for below in self._blocks[place + 1 : place + 2]
        )
