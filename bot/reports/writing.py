"""A draft's parts as text, and as an issue's Markdown."""

from collections.abc import Sequence

from bot.trackers import inert
from storage.db.draft_content import Content

HEADINGS = {
    "observed": "What happened",
    "expected": "What was expected",
    "steps": "Steps to reproduce",
    "environment": "Environment",
    "description": "More",
    "requests": "What was asked for",
}
OPTIONAL = ("environment", "description")
"""The parts that are not missed when they are empty."""

# A part fits in one of Slack's fields, so that a maintainer sees and can edit all that is filed.
MAX_PART = 2_900
_CUT = "\n[The rest is in the conversation.]"


def part_of(sentences: Sequence[str]) -> str:
    text = "\n".join(sentences)
    units = text.encode("utf-16-le")
    if len(units) <= 2 * MAX_PART:
        return text
    kept = units[: 2 * (MAX_PART - len(_CUT) - 4)].decode("utf-16-le", "ignore")
    return kept + "\n```" * (kept.count("```") % 2) + _CUT


def missing_parts(content: Content) -> list[str]:
    return [name for name, text in content.parts.items() if not text and name not in OPTIONAL]


def markdown(content: Content, people: int = 1) -> str:
    """It adds no name of a person, channel or workspace."""
    sections = [
        f"### {HEADINGS[name]}\n\n{inert(text) if text else '_Not given._'}"
        for name, text in content.parts.items()
        if text or name not in OPTIONAL
    ]
    if people > 1:
        sections.append(
            f"{people} people {'asked for' if 'requests' in content.parts else 'met'} this."
        )
    return "\n\n".join([*sections, "_Drafted by autolf from a chat, in its authors' words._"])
