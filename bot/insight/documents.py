"""The report outside Slack: as text, as JSON, and as one HTML file."""

import base64
from dataclasses import asdict
from datetime import date
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from bot.insight.report import Accuracy, Report
from bot.insight.sections import Row, next_steps, sections_of
from bot.slack.widgets import day, quoted
from labeling.text import one_line

_ROWS_IN_A_TERMINAL = 12
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1d1c1d; max-width: 48rem; margin: 2rem auto;
  padding: 0 1rem; }
h2 { margin: 2rem 0 .5rem; font-size: 1.2rem; }
img, table { width: 100%; border-collapse: collapse; }
td { padding: .35rem .6rem .35rem 0; border-top: 1px solid #e8e8e8; vertical-align: top; }
td:first-child { overflow-wrap: anywhere; min-width: 3.5rem; }
td + td { white-space: nowrap; }
small { display: block; color: #616061; }
table + small { margin-top: .5rem; }
.bar { height: 5px; background: #1264a3; print-color-adjust: exact; }
@media (max-width: 36rem) {
  tr { display: block; padding: .35rem 0; border-top: 1px solid #e8e8e8; }
  td { display: inline-block; padding: 0 .8rem 0 0; border: 0; }
  td:first-child { display: block; }
}
"""


def as_text(report: Report) -> str:
    parts = []
    for section in sections_of(report):
        lines = section.lead.splitlines()
        for row in section.rows[:_ROWS_IN_A_TERMINAL]:
            lines.append(" · ".join(filter(None, [row.name, *row.facts])))
            lines += [f"  {quoted(one_line(text))}" for text in row.quotes]
        if (more := len(section.rows) - _ROWS_IN_A_TERMINAL) > 0:
            lines.append(f"To see {more:,} more, run: autolf report -o report.html")
        parts.append("\n  ".join([section.title, *lines, *filter(None, [section.note])]))
    return "\n\n".join(parts)


def as_json(report: Report) -> dict[str, Any]:
    return {
        "model": report.model,
        **_accuracy(report.accuracy),
        "checks_needed": report.accuracy.checks_to_go,
        "no_intent": report.no_intent and report.no_intent.value,
        "confusions": [asdict(confusion) for confusion in report.confusions],
        "intents": [asdict(intent) for intent in report.intents],
        "weeks": [
            {
                "monday": week.monday.isoformat(),
                "messages": week.messages,
                **_accuracy(week.accuracy),
                "deployed": [deployment.model for deployment in week.deployments],
            }
            for week in report.weeks
        ],
        "help_desk": report.help_desk and asdict(report.help_desk),
        "next": [row.name for row in next_steps(report).rows],
    }


def _accuracy(accuracy: Accuracy) -> dict[str, float | None]:
    found = accuracy.estimate
    return {
        "checked": accuracy.checked,
        "accuracy": found.value if found else None,
        "accuracy_low": found.low if found else None,
        "accuracy_high": found.high if found else None,
    }


def as_html(report: Report, *, with_text: bool) -> str:
    """It loads nothing and runs nothing. The serializer escapes every text."""
    # Only this needs matplotlib, which is slow to load.
    from bot.insight.chart import accuracy_by_week

    today = date.today()
    title = f"How the bot is doing, {day(today)} {today.year}"
    page = Element("html", lang="en")
    head, body = SubElement(page, "head"), SubElement(page, "body")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    _add(head, "title", title)
    _add(head, "style", _STYLE)
    _add(body, "h1", title)
    for section in sections_of(report):
        _add(body, "h2", section.title)
        for line in section.lead.splitlines():
            _add(body, "p", line)
        if section.has_chart:
            source = "data:image/png;base64," + base64.b64encode(accuracy_by_week(report)).decode()
            SubElement(body, "img", src=source, alt="A plot of the table below")
        table = SubElement(body, "table")
        for row in section.rows:
            _add_row(table, row, with_text)
        _add(body, "small", section.note)
    return f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}\n"


def _add_row(table: Element, row: Row, with_text: bool) -> None:
    line = SubElement(table, "tr")
    name = _add(line, "td", row.name)
    for text in row.quotes if with_text else ():
        _add(name, "small", quoted(text, 300))
    if row.bar is not None:
        SubElement(name, "div", {"class": "bar", "style": f"width: {row.bar:.1%}"})
    for fact in row.facts:
        _add(line, "td", fact)


def _add(parent: Element, tag: str, text: str) -> Element:
    element = SubElement(parent, tag)
    element.text = text
    return element
