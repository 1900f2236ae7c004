"""The texts that may be approved without being read."""

from collections import Counter
from collections.abc import Sequence

from labeling.examples import Example
from labeling.intents.selection.candidates import Candidate
from labeling.text import words


def safe_unread(candidates: Sequence[Candidate], examples: Sequence[Example]) -> list[int]:
    """The sure candidates that hold nothing private, and need no context and no annotation."""
    annotated = {example.intent for example in examples if example.entities}
    vocabularies = [set(words(each.text)) for each in (*candidates, *examples)]
    texts_with = Counter(word for vocabulary in vocabularies for word in vocabulary)
    lone_words = {word for word, count in texts_with.items() if count == 1}
    return [
        row
        for row, candidate in enumerate(candidates)
        if candidate.label.status == "sure"
        and not candidate.needs_reader
        and candidate.label.intent not in annotated
        and lone_words.isdisjoint(vocabularies[row])
    ]
