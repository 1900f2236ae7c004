"""What a maintainer should read next, and what can be approved without reading."""

from labeling.intents.selection.candidates import Candidate
from labeling.intents.selection.groups import Group, Guess, SampleResult, judge_sample
from labeling.intents.selection.plan import Plan, plan_review

__all__ = ["Candidate", "Group", "Guess", "Plan", "SampleResult", "judge_sample", "plan_review"]
