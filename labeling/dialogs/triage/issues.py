"""What triage knows about a report."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Reporter:
    """As things stood when the report was made."""

    is_maintainer: bool = False
    earlier_reports: float = 0
    earlier_messages: float = 0
    days_present: float = 0


@dataclass(frozen=True, slots=True)
class Issue:
    title: str
    body: str
    reporter: Reporter = Reporter()
    detected: float | None = None
    """For a draft, the probability that the dialog detector gave."""
    project: str = ""
