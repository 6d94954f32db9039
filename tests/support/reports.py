"""Reading reports back with libraries other than those that laid them out."""

from html.parser import HTMLParser

from openpyxl import load_workbook
from pptx import Presentation


def slides(path):
    """By the name above each title. The cover comes first, as `Cover`."""
    cover, *rest = Presentation(path).slides
    names = (next(text for text in texts(each) if "  ·  " in text).split("  ·")[0] for each in rest)
    return {"Cover": cover} | dict(zip(names, rest, strict=True))


def texts(slide):
    return [shape.text_frame.text for shape in slide.shapes if shape.has_text_frame]


def deck_text(path):
    return "\n".join(text for slide in Presentation(path).slides for text in texts(slide))


def chart_of(slide):
    return next(shape.chart for shape in slide.shapes if shape.has_chart)


def plotted(slide):
    """Each category's value, with the two ends of its error bar."""
    plot = chart_of(slide).plots[0]
    series = plot.series[0]
    plus, minus = (
        {
            int(point.get("idx")): float(point[0].text)
            for point in series._element.xpath(f"c:errBars/c:{side}//c:pt")
        }
        for side in ("plus", "minus")
    )
    return {
        name: (value, value - minus[at], value + plus[at])
        for at, (name, value) in enumerate(zip(plot.categories, series.values, strict=True))
        if value is not None
    }


def sheet_rows(path):
    """Each sheet's rows, by heading."""
    tables = {}
    for sheet in load_workbook(path):
        headings, *rows = sheet.iter_rows(min_row=3, values_only=True)
        tables[sheet.title] = [dict(zip(headings, row, strict=True)) for row in rows]
    return tables


class WebPage(HTMLParser):
    """`tags` in order, all the `text`, and each section's chart `rows` and table `cells`."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.rows, self.cells = [], "", {}, {}
        self._section = self._row = self._cell = None
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append((tag, attributes))
        kinds = attributes.get("class", "").split()
        if tag == "section":
            self._section = attributes["id"]
        elif "row" in kinds:
            self._row = {"text": []}
            if "axis" not in kinds:
                self.rows.setdefault(self._section, []).append(self._row)
        elif "range" in kinds:
            self._row["range"] = [float(attributes[end].rstrip("%")) for end in ("x1", "x2")]
        elif tag == "tr":
            self._cell = []
            self.cells.setdefault(self._section, []).append(self._cell)

    def handle_endtag(self, tag):
        if tag in ("figure", "tr"):
            self._row = self._cell = None

    def handle_data(self, data):
        self.text += data
        for kept in (self._row and self._row["text"], self._cell):
            if kept is not None and data.strip():
                kept.append(data.strip())
