"""Bug reports out of channel talk: untangle, detect, draft and triage."""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"
"""The shipped models. docs/credits.md says how to rebuild them."""

HIGH_CONFIDENCE = 0.8
"""From here a draft is marked high. Kept apart from the models, which `serve` must not load."""
