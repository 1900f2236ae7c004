"""What the detector says of a dialog."""

from dataclasses import dataclass

UNASKED = 0.55
"""From this probability on, a finding is worth a draft that nobody asked for."""


@dataclass(frozen=True, slots=True)
class Finding:
    probability: float
    position: int = 0
    """In the dialog, of the message that tells of the fault or asks. Its author is the reporter."""
    sentence: str = ""
    """The telling sentence of that message, verbatim. Empty if nobody said anything."""
    patterns: tuple[str, ...] = ()
    """The shipped patterns that occur in the sentence. There may be none."""


@dataclass(frozen=True, slots=True)
class Findings:
    bug: Finding
    """The likeliest fault, however unlikely."""
    request: Finding
    """The likeliest request, however unlikely."""
    requests: tuple[Finding, ...]
    """Each message that counts as a request, in the dialog's order."""
