"""Two-stage triage: what an issue says, then who said it."""

from labeling.dialogs.triage.issues import Issue, Reporter
from labeling.dialogs.triage.stages import Triage, Verdict, has_enough

__all__ = ["Issue", "Reporter", "Triage", "Verdict", "has_enough"]
