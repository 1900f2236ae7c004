"""Which requests ask for the same thing, and which reports tell of the same fault.

The encoder finds two sentences alike when they share words, whatever they say of them: "sort by
date" is nearer to "filter by date" than "dark mode" is to "night theme". So likeness that comes
from shared words counts for less, and so does that between different actions or symptoms.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from labeling.encoder import Encoder
from labeling.patterns.tokens import is_word, tokenize
from labeling.text.cleanup import MARKER, clean
from labeling.text.vectors import unit_length

SAME = 0.41
"""The least mean similarity between a sentence and a group that it joins."""

_SHARED_WORDS, _OTHER_ACTION, _SAME_ACTION = 0.6, 0.2, 0.05
_WHOLE_SENTENCE = 0.5
_STEM = 5

# All requests share these words, which would make any two look alike.
_ASKING = """
    a ability able add adding also am an any appreciate are awesome be better brilliant can chance
    consider cool could feature get give good great guys handy have having help helpful hope i idea
    if is it just kindly let like love lovely make maybe me need needs nice option plan plans please
    pls possible provide really request see should so suggestion support that the there to too us
    useful very want was way we were wish would you
"""
_JOINING = "and as at but by do does for from in my not of on or our than this when with"
_ASKING_WORDS, _JOINING_WORDS = frozenset(_ASKING.split()), frozenset(_JOINING.split())

# What is to be done with a thing, or what goes wrong with it. Model-written.
_ACTIONS = [
    re.compile(rf"\b(?:{words})\b")
    for words in (
        r"sort\w*|order(?:ed|ing)? by|ordered|rank\w*|alphabetical\w*",
        r"filter\w*|narrow\w*|(?:see|show) only|only (?:see|show)",
        r"hid(?:e|es|ing|den)|out of sight|not see|collaps\w+",
        r"group(?:ed|ing)|group \w+ by|group by",
        r"colou?r\w*|highlight\w*|dark\w*|black",
        r"import\w*|upload\w*|bring in|attach(?:ing)?",
        r"export\w*|download\w*|save \w+ \w+ as",
        r"delet\w+|remov\w+|get rid",
        r"undo|restor\w+|recover\w*|revert\w*|roll\w* ?back",
        r"edit(?:s|ed|ing)?",
        r"renam\w+",
        r"archiv\w+",
        r"duplicat\w+|clon\w+|cop(?:y|ies|ying)|twice|doubl\w+|two times",
        r"merg\w+|combin\w+",
        r"split\w*|divid\w+|separately",
        r"print\w*",
        r"shar(?:e|es|ing)",
        r"pin(?:ned|ning)?|favou?rites?|bookmark\w*",
        r"schedul\w+|later|delay\w*",
        r"mut(?:e|ing)|silenc\w+|quiet|snooz\w+|disturb",
        r"resiz\w+|size|bigger|larger|wider|enlarg\w+|width",
        r"reorder\w*|rearrang\w+|mov(?:e|ing)",
        r"count\w*",
        r"slow\w*|lag\w*|sluggish|ages",
        r"crash\w*|quits?|closes",
        r"freez\w+|frozen|hangs?|stuck|spins?",
        r"empty|empties|blank|vanish\w*|disappear\w*|los(?:e|es|t)",
        r"wrong|incorrect\w*",
    )
]


class _Meaning(NamedTuple):
    subject: str
    """What is asked for, without the asking."""
    stems: frozenset[str]
    actions: frozenset[int]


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
    groups = [group for group, members in enumerate(known) for _ in members]
    cleaned = [clean(sentence) for own in (*known, sentences) for sentence in own]
    meanings = [_meaning(text) for text in cleaned]
    subjects = encoder.encode([meaning.subject for meaning in meanings])
    vectors = unit_length(subjects + _WHOLE_SENTENCE * encoder.encode(cleaned))
    n_groups = len(known)
    for row in range(len(groups), len(cleaned)):
        likeness = vectors[:row] @ vectors[row]
        for other in np.flatnonzero(likeness >= least_similarity - _SAME_ACTION):
            likeness[other] += _correction(meanings[row], meanings[other])
        members = np.array(groups, dtype=int)
        means = np.bincount(members, likeness) / np.bincount(members).clip(min=1)
        if means.max(initial=-1) >= least_similarity:
            groups.append(int(means.argmax()))
        else:
            groups.append(n_groups)
            n_groups += 1
    return groups[-len(sentences) :]


group_requests = group_by_meaning
"""Its name in the first release."""


def _meaning(cleaned: str) -> _Meaning:
    words = [w for w in tokenize(MARKER.sub(" ", cleaned)) if is_word(w) and w not in _ASKING_WORDS]
    return _Meaning(
        " ".join(words) or cleaned,
        frozenset(word.removesuffix("s")[:_STEM] for word in words if word not in _JOINING_WORDS),
        frozenset(at for at, action in enumerate(_ACTIONS) if action.search(cleaned)),
    )


def _correction(one: _Meaning, other: _Meaning) -> float:
    shared = one.stems & other.stems
    # Where one says all that the other does, the shared words are the whole point.
    differ = shared not in (one.stems, other.stems)
    correction = -_SHARED_WORDS * len(shared) / len(one.stems | other.stems) if differ else 0.0
    if one.actions and other.actions:
        correction += _SAME_ACTION if one.actions & other.actions else -_OTHER_ACTION
    return correction
