"""The study of Alor et al., on any labelled data: how well generated LFs label, and why."""

from labeling.intents.study.protocol import Outcome, study

__all__ = ["Outcome", "study"]
