"""What a maintainer should read next, and what can be approved without reading."""

from labeling.intents.selection.candidates import Candidate
from labeling.intents.selection.plan import Plan, plan_review
from labeling.intents.selection.sampling import Group, Guess, Verdict, judge_sample

__all__ = ["Candidate", "Group", "Guess", "Plan", "Verdict", "judge_sample", "plan_review"]
