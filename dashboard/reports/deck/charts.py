"""Native charts whose error bars are tied to the chart's own sheet, so both can be edited."""

import io
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from pptx.chart.data import CategoryChartData
from pptx.enum.chart import (
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.enum.text import MSO_ANCHOR
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from howoften.dashboard.reports.content import Bars, ReportBar, Trend
from howoften.dashboard.reports.deck.canvas import Canvas, describe, one_line
from howoften.dashboard.reports.deck.stage import Box
from howoften.dashboard.reports.excel_text import new_workbook, write_text
from howoften.dashboard.reports.fitting import LEADING, Paragraph, fitted, text_width
from howoften.dashboard.reports.style import MUTED, RULE, TEXT, WHITE
from howoften.dashboard.sentences.words import dotted

_AXIS, _GUTTER, _TALLEST_ROW = 20, 20, 120
"""Room for an axis's labels, and beside a plot for the half of its end labels that sticks out."""
_FORMATS = {"rate": "0%", "points": '+0;"−"0;0'}


class _ChartData(CategoryChartData):
    @property
    def xlsx_blob(self) -> bytes:
        """The library's own sheet would turn a prompt that starts with `=` into a formula."""
        data: Any = self
        out = io.BytesIO()
        with new_workbook(out, in_memory=True) as workbook:
            sheet = workbook.add_worksheet()
            sheet.set_column(0, len(data), 16)
            for row, category in enumerate(data.categories, 1):
                write_text(sheet, row, 0, category.label)
            for column, series in enumerate(data, 1):
                write_text(sheet, 0, column, series.name)
                shown = workbook.add_format({"num_format": series.number_format})
                sheet.write_column(1, column, series.values, shown)
        return out.getvalue()


def draw_bars(canvas: Canvas, box: Box, bars: Bars) -> None:
    """Labels, the chart and the figures in words, side by side and row for row."""
    rows = bars.rows
    step = min((box.height - _AXIS) / len(rows), _TALLEST_ROW)
    figures = [_figures(row) for row in rows]
    widest = max(text_width(f"● {p.text}", p.size, p.bold) for each in figures for p in each)
    right = min(widest * 1.03, box.width * 0.37)
    prompts = any(row.place for row in rows)
    longest = max(
        text_width(text, 13, row.strong) for row in rows for text in (row.label, row.place)
    )
    left = min(longest * 1.1 + 4, box.width * 0.27 + prompts * (box.width * 0.43 - right))
    labels = _labels(rows, left, step)
    for number, (label, words) in enumerate(zip(labels, figures, strict=True)):
        top = box.top + number * step
        for place, paragraphs in (
            (Box(box.left, top, left, step), label),
            (Box(box.left + box.width - right, top, right, step), fitted(words, right, step, 10)),
        ):
            canvas.text(place, paragraphs, anchor=MSO_ANCHOR.MIDDLE)

    frame = Box(box.left + left, box.top, box.width - left - right, step * len(rows) + _AXIS)
    plot = Box(_GUTTER, 0, frame.width - 2 * _GUTTER, step * len(rows))
    names = [dotted(row.label, row.place) for row in rows]
    data = _data(bars.heading, names, [(r.value, r.low, r.high, r.n) for r in rows], bars.unit)
    chart = _chart(canvas, XL_CHART_TYPE.BAR_CLUSTERED, frame, plot, data, bars.ticks, bars.unit)
    chart.category_axis.reverse_order = True
    chart.category_axis.tick_label_position = XL_TICK_LABEL_POSITION.NONE
    chart.value_axis.tick_label_position = XL_TICK_LABEL_POSITION.HIGH
    chart.plots[0].gap_width = round(100 * max(step / (12 + step / 5) - 1, 0.6))
    series = chart.plots[0].series[0]
    series.invert_if_negative = False
    canvas.fill(series.format.fill, canvas.style.tint)
    for point, row in zip(series.points, rows, strict=True):
        canvas.fill(point.format.fill, canvas.style.bar(row.mark))
    for index in series._element.xpath("c:dPt/c:idx"):  # or PowerPoint leaves a drop white
        index.addnext(_xml('<c:invertIfNegative val="0"/>'))
    _error_bars(chart, canvas.shown(TEXT), direction="")


def _figures(row: ReportBar) -> list[Paragraph]:
    glyph = (row.mark.glyph, row.mark.colour) if row.mark else None
    text = Paragraph(row.text, 12, bold=row.strong, glyph=glyph if row.place else None)
    return [text, *[Paragraph(row.detail, 11, MUTED)] * bool(row.detail)]


def _labels(rows: list[ReportBar], room: float, tall: float) -> list[list[Paragraph]]:
    """All alike: a place goes under its prompt, or after it where long prompts need the line."""
    short = [
        size
        for size in (13, 12)
        if all(text_width(r.label, size, r.strong) < room * 0.97 for r in rows)
    ]
    size = short[0] if short else 12 if tall >= 45 else 11
    lines = max(int(tall // (size * LEADING)), 1)
    labels = []
    for row in rows:
        label = Paragraph(row.label, size, bold=row.strong and not row.place)
        place = Paragraph(row.place, 10, MUTED).cut_to(room * 0.8, 1)
        if not row.place:
            labels.append([label.cut_to(room, lines)])
        elif lines > 2 or label.lines(room) == 1:
            labels.append([label.cut_to(room, max(lines - 1, 1)), place])
        else:
            labels.append([label.cut_to(room, lines, f" ({place.text})")])
    return labels


def draw_trend(canvas: Canvas, box: Box, trend: Trend) -> None:
    slots, top, ink = trend.slots, trend.ticks[-1], canvas.style.ink
    figures = [(s.rate.value, s.rate.low, s.rate.high, s.rate.n) if s.rate else () for s in slots]
    data = _data(trend.heading, [slot.label for slot in slots], figures, "rate")
    if flagged := [number for number, slot in enumerate(slots) if slot.flag]:
        data.add_series("Events", [top if slot.flag else None for slot in slots])
    plot = Box(40, 22, box.width - 40 - _GUTTER, box.height - 22 - _AXIS - 4)
    chart = _chart(canvas, XL_CHART_TYPE.LINE_MARKERS, box, plot, data, trend.ticks, "rate")
    label_width = max(text_width(slot.label, 11) for slot in slots) + 14
    skip = int(label_width * len(slots) // plot.width) + 1
    axis = chart.category_axis._element
    axis.find(qn("c:lblOffset")).addnext(_xml(f'<c:tickLblSkip val="{skip}"/>'))
    axis.xpath("c:txPr/a:bodyPr")[0].attrib.update({"rot": "0", "vert": "horz"})
    _error_bars(chart, canvas.shown(ink), direction='<c:errDir val="y"/>')

    line, *events = chart.plots[0].series
    line.smooth, line.format.line.width = False, Pt(2.25)
    canvas.fill(line.format.line.fill, ink)
    _marker(canvas, line.marker, XL_MARKER_STYLE.CIRCLE, ink, ink)
    for number, slot in enumerate(slots):
        if slot.unfinished:
            _marker(canvas, line.points[number].marker, XL_MARKER_STYLE.CIRCLE, WHITE, ink)
        if number and slot.rate and not slot.joined:
            line.points[number].format.line.fill.background()
    for series in events:
        series.smooth = False
        series.format.line.fill.background()
        _marker(canvas, series.marker, XL_MARKER_STYLE.DIAMOND, MUTED, MUTED)
        for number in flagged:
            label = series.points[number].data_label
            run = label.text_frame.paragraphs[0].add_run()
            run.text, run.font.size, run.font.bold = slots[number].flag, canvas.type_size(11), True
            label.position = XL_LABEL_POSITION.ABOVE
        for shown in series._element.xpath("c:dLbls/c:showVal"):
            shown.set("val", "0")
        series._element.find(qn("c:cat")).addprevious(
            _xml(
                '<c:errBars><c:errDir val="y"/><c:errBarType val="minus"/>'
                '<c:errValType val="percentage"/><c:noEndCap val="1"/><c:val val="100"/>'
                f"{_stroke(canvas.shown(MUTED), 0.75, 'dash')}</c:errBars>"
            )
        )


def _marker(canvas: Canvas, marker: Any, shape: XL_MARKER_STYLE, fill: str, edge: str) -> None:
    marker.style, marker.size = shape, 8
    canvas.fill(marker.format.fill, fill)
    canvas.fill(marker.format.line.fill, edge)


def _data(name: str, labels: list[str], figures: Sequence[Sequence[float]], unit: str) -> Any:
    """From each label's value, low, high and n. `_error_bars` takes the last three off the plot."""
    factory: Any = _ChartData
    data = factory(number_format="0.0%" if unit == "rate" else "0.0")
    data.categories = [one_line(label)[:1000] for label in labels]
    spans = [(f[0], f[2] - f[0], f[0] - f[1], f[3]) if f else () for f in figures]
    values, plus, minus, runs = zip_longest(*spans)
    data.add_series(one_line(name), values)
    data.add_series("Likely range, plus", plus)
    data.add_series("Likely range, minus", minus)
    data.add_series("Answers", runs, "#,##0")
    return data


def _chart(
    canvas: Canvas,
    kind: XL_CHART_TYPE,
    box: Box,
    plot: Box,
    data: Any,
    ticks: list[float],
    unit: str,
) -> Any:
    frame = canvas.slide.shapes.add_chart(kind, *canvas.emu(box), data)
    describe(frame, data[0].name)
    chart = frame.chart
    chart.has_legend = chart.has_title = chart.plots[0].vary_by_categories = False
    chart.font.size = canvas.type_size(11)
    chart.font.name = canvas.stage.font
    canvas.paint(chart.font.color, MUTED)
    scale, across = chart.value_axis, chart.category_axis
    scale.minimum_scale, scale.maximum_scale = ticks[0], ticks[-1]
    scale.major_unit = ticks[1] - ticks[0]
    scale.tick_labels.number_format = _FORMATS[unit]
    scale.tick_labels.number_format_is_linked = False
    scale.format.line.fill.background()
    canvas.fill(scale.major_gridlines.format.line.fill, RULE)
    canvas.fill(across.format.line.fill, MUTED)
    scale.major_tick_mark = across.major_tick_mark = XL_TICK_MARK.NONE
    across.tick_labels.font.size = canvas.type_size(11)

    area = chart._chartSpace.chart.plotArea
    for old in area.findall(qn("c:layout")):
        area.remove(old)
    shares = zip("xywh", plot, (box.width, box.height) * 2, strict=True)
    area.insert(
        0,
        _xml(
            '<c:layout><c:manualLayout><c:layoutTarget val="inner"/>'
            '<c:xMode val="edge"/><c:yMode val="edge"/>'
            + "".join(f'<c:{name} val="{part / whole:.5f}"/>' for name, part, whole in shares)
            + "</c:manualLayout></c:layout>"
        ),
    )
    return chart


def _error_bars(chart: Any, colour: str, direction: str) -> None:
    main, plus, minus, runs, *_ = (series._element for series in chart.plots[0].series)
    bars = _xml(
        f'<c:errBars>{direction}<c:errBarType val="both"/><c:errValType val="cust"/>'
        f'<c:noEndCap val="0"/><c:plus/><c:minus/>{_stroke(colour, 1.25, "solid")}</c:errBars>'
    )
    for side, helper in (("c:plus", plus), ("c:minus", minus)):
        bars.find(qn(side)).extend(helper.xpath("c:val/c:numRef"))
    main.find(qn("c:cat")).addprevious(bars)
    for helper in (plus, minus, runs):
        helper.getparent().remove(helper)


def _stroke(colour: str, width: float, dash: str) -> str:
    return (
        f'<c:spPr><a:ln w="{Pt(width)}"><a:solidFill><a:srgbClr val="{colour[1:].upper()}"/>'
        f'</a:solidFill><a:prstDash val="{dash}"/></a:ln></c:spPr>'
    )


def _xml(fragment: str) -> Any:
    return parse_xml(f"<c:root {nsdecls('c', 'a')}>{fragment}</c:root>")[0]
