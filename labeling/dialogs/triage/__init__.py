"""Two-stage triage: what an issue says, then who said it."""

from labeling.dialogs.triage.features import Issue, Reporter
from labeling.dialogs.triage.stages import Triage, TriageResult, has_enough

__all__ = ["Issue", "Reporter", "Triage", "TriageResult", "has_enough"]
