"""Bug reports out of channel talk: untangle, detect, draft and triage."""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"
"""The shipped models. docs/credits.md says how to rebuild them."""
