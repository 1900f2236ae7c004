"""What people said about the labeler's suggestions."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from labeling.text import normalize


@dataclass(frozen=True, slots=True)
class Answer:
    """What a person who read a text decided."""

    text: str
    intent: str | None = None
    """The right intent. None means that it fits no intent, unless `rejected`."""
    suggested: str | None = None
    """The labeler's suggestion when the text was shown."""
    rejected: bool = False
    """The person said only that the suggestion was wrong."""
    drawn: bool = False
    """The text was drawn at random from the traffic, as a spot check is."""

    @property
    def fits_no_intent(self) -> bool:
        return self.intent is None and not self.rejected


@dataclass(frozen=True)
class Feedback:
    answers: tuple[Answer, ...] = ()
    """Oldest first. The last answer about a text holds."""
    hints: Mapping[str, str] = field(default_factory=dict)
    """The intent that a text's asker picked: a strong vote, never an example."""

    @cached_property
    def last_answers(self) -> dict[str, Answer]:
        """By normalised text."""
        return {normalize(answer.text): answer for answer in self.answers}

    @cached_property
    def rejections(self) -> dict[str, set[str | None]]:
        """By normalised text, all the suggestions that were rejected for it."""
        rejected = defaultdict(set)
        for answer in self.answers:
            if answer.rejected:
                rejected[normalize(answer.text)].add(answer.suggested)
        return dict(rejected)
