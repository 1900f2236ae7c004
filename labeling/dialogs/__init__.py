"""Bug reports out of channel talk: untangle, detect, draft and triage."""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"
"""The shipped models. `python -m benchmarks.weights` rebuilds them."""
