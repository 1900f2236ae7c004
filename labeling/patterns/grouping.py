"""Which requests ask for the same thing, and which reports tell of the same fault."""

from collections.abc import Sequence

import numpy as np

from labeling.encoder import Encoder
from labeling.patterns.tokens import is_word, tokenize
from labeling.text.cleanup import MARKER, clean

SAME = 0.6
"""The least mean similarity between a request and a group that it joins."""

# All requests share these words, which would make any two look alike.
_ASKING = """
    a ability able add adding also an any are awesome be better can chance consider cool could
    feature get give good great guys handy have having helpful hope i idea if is it just kindly let
    like love make maybe me need needs nice option plan plans please pls possible provide really
    request see should so suggestion support that the there to too us useful very want was way we
    were wish would you
"""
_ASKING_WORDS = frozenset(_ASKING.split())


def group_by_meaning(
    sentences: Sequence[str],
    encoder: Encoder,
    known: Sequence[Sequence[str]] = (),
    least_similarity: float = SAME,
) -> list[int]:
    """A group for each sentence. Group `i < len(known)` is the one that holds `known[i]`.

    Each sentence in turn joins the group that it is most like, so later ones never regroup it.
    """
    if not sentences:
        return []
    earlier = [(group, sentence) for group, members in enumerate(known) for sentence in members]
    vectors = encoder.encode([_subject(s) for s in (*sentences, *(s for _, s in earlier))])
    sums = np.zeros((len(known) + len(sentences), vectors.shape[1]), dtype=np.float32)
    sizes = np.zeros(len(sums))
    for (group, _), vector in zip(earlier, vectors[len(sentences) :], strict=True):
        sums[group] += vector
        sizes[group] += 1
    n_groups = len(known)
    groups = []
    for vector in vectors[: len(sentences)]:
        similarity = sums[:n_groups] @ vector / sizes[:n_groups].clip(min=1)
        if similarity.max(initial=-1) >= least_similarity:
            group = int(similarity.argmax())
        else:
            group, n_groups = n_groups, n_groups + 1
        sums[group] += vector
        sizes[group] += 1
        groups.append(group)
    return groups


group_requests = group_by_meaning
"""Its name in the first release."""


def _subject(sentence: str) -> str:
    """What is asked for, without the asking."""
    words = filter(is_word, tokenize(MARKER.sub(" ", clean(sentence))))
    return " ".join(word for word in words if word not in _ASKING_WORDS) or sentence
