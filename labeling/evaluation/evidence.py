"""What the gate looks at: two models' answers on the same messages, and what they learnt from."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from labeling.examples import Example, Prediction
from labeling.text import normalize


def is_same_intent(one: str | None, other: str | None) -> bool:
    """Without a response selector, Rasa says only `faq` for `faq/ask_hours`."""
    if one is None or other is None:
        return one == other
    return one == other or one.partition("/")[0] == other or one == other.partition("/")[0]


@dataclass(frozen=True, slots=True)
class Message:
    """A text of the recent traffic, as the serving model and the candidate understand it."""

    text: str
    asked: int
    before: Prediction
    after: Prediction
    expected: str | None = None
    """The guess of a labeler that knows only the serving model's examples."""
    second_opinion: str | None = None
    """That of one that knows the candidate's, unless the candidate is such a labeler itself."""
    is_learnt: bool = False
    """It is among the candidate's examples."""

    @property
    def is_disputed(self) -> bool:
        is_ignored = self.before.fallback and self.after.fallback
        return not (is_ignored or is_same_intent(self.before.intent, self.after.intent))


@dataclass(frozen=True, slots=True)
class Tally:
    """How two models did on the same messages, whose intents are known."""

    total: int = 0
    before: int = 0
    """How many the serving model got right."""
    gained: int = 0
    lost: int = 0

    @classmethod
    def of(cls, outcomes: Iterable[tuple[bool, bool]]) -> "Tally":
        """Each says whether the serving model was right, and whether the candidate was."""
        counts = Counter(outcomes)
        lost = counts[True, False]
        return cls(counts.total(), counts[True, True] + lost, counts[False, True], lost)

    @property
    def after(self) -> int:
        return self.before + self.gained - self.lost

    @property
    def is_clear_loss(self) -> bool:
        return _is_beyond_chance(self.lost, self.gained)

    @property
    def is_clear_gain(self) -> bool:
        return _is_beyond_chance(self.gained, self.lost)


def _is_beyond_chance(more: int, fewer: int) -> bool:
    """A one-sided sign test, at 2.5%."""
    from scipy.stats import binom

    return bool(binom.sf(more - 1, more + fewer, 0.5) < 0.025)


def is_right(prediction: Prediction, truth: Example) -> bool:
    """It has the intent, and finds every entity that the example annotates."""
    found = {(entity.start, entity.end, entity.entity) for entity in prediction.entities}
    return is_same_intent(prediction.intent, truth.intent) and all(
        (entity.start, entity.end, entity.entity) in found for entity in truth.entities
    )


@dataclass(frozen=True)
class Evidence:
    """Everywhere, an intent that was renamed has its new name."""

    old: Sequence[Example]
    new: Sequence[Example]
    traffic: Sequence[Message] = ()
    threshold: float = 0.7
    """From this confidence, the bot answers."""
    approvals: int = 0
    """Made since the serving model, with those held back and those saved untouched."""
    held_back: int = 0
    untouched: int = 0
    withdrawn: Collection[str] = ()
    """The old texts that maintainers moved or took out on purpose."""
    deleted: Collection[str] = ()
    """The intents that they deleted."""
    spot_checks: Tally = Tally()
    tests: Tally = Tally()
    broken_stories: Sequence[str] = ()

    @property
    def messages(self) -> int:
        return sum(message.asked for message in self.traffic)

    @property
    def disputed(self) -> int:
        return sum(message.asked for message in self.traffic if message.is_disputed)


def renamed_intents(old: Sequence[Example], new: Sequence[Example]) -> dict[str, str]:
    """For each intent that is gone, the one that took over most of its examples."""
    intent_of = {normalize(example.text): example.intent for example in new}
    remaining = {example.intent for example in new}
    heirs: dict[str, Counter[str | None]] = {}
    for example in old:
        if example.intent not in remaining:
            heirs.setdefault(example.intent, Counter())[intent_of.get(normalize(example.text))] += 1
    return {gone: heir for gone, counts in heirs.items() if (heir := counts.most_common(1)[0][0])}
