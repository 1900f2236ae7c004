"""What a sentence's place in the talk says about it.

"Open the settings" is a step from someone who met the fault, and advice from a helper. "Two rows"
is whatever the question before it asked for.
"""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from labeling.dialogs.statements import Statement

_CHARACTERS_READ = 1000
_QUESTIONS = [
    re.compile(pattern)
    for pattern in (
        r"expect|should|supposed to|meant to|ideally|want|hoping",
        r"steps|repro|how (?:do|did|can|are|were)|what (?:did|were|are) (?:you|they)|doing|walk me"
        r"|when do|before that",
        r"(?:what|which) (?:\w+ )?(?:version|browser|phone|device|os|model|client|app|env)|version"
        r"|browser|you (?:\w+ )?(?:on|using)\b",
        r"what (?:do you see|happen|does it|is the error)|error|actual|message",
        r"^(?:\w+,? )?(?:is|are|do|does|did|have|has|any|was|were|since|when)\b",
        r"\btry\b|\btried\b|restart|refresh|clear|\bcheck\b",
    )
]
_HELPING = [
    re.compile(pattern)
    for pattern in (
        r"\?",
        r"\byour?\b",
        r"\b(?:try|see if|make sure|check|for now|meantime|instead|helps?|let me know|please|again"
        r"|send me|workaround)\b",
        r"\b(?:i|we) will\b|\b(?:sorry|thanks|thank you|looking|on it|fix\w*|ticket)\b",
        r"\b(?:repro\w*|steps|happens|trigger|for me|mine|my|too|same|also)\b",
    )
]
_WILL_TRY = re.compile(r"\b(?:tr(?:y|ied|ying)|still|did that|done|no luck|already|thanks|ok)\b")


def in_context(statements: Sequence[Statement], chances: np.ndarray) -> np.ndarray:
    """(statements, features), from one dialog's statements and what each seems to be by itself."""
    places = range(len(statements))
    turns = [list(own) for _, own in groupby(places, lambda at: statements[at].message)]
    words = [" ".join(statements[at].cleaned for at in own)[:_CHARACTERS_READ] for own in turns]
    authors = [statements[own[0]].author for own in turns]
    helping = np.array([[bool(cue.search(text)) for cue in _HELPING] for text in words])
    nothing = np.zeros(chances.shape[1])
    helping_of, highest_of = {}, {}
    for author in set(authors):
        spoken = [turn for turn, name in enumerate(authors) if name == author]
        helping_of[author] = np.asarray(helping[spoken].any(axis=0))
        # The two highest, to give each sentence the highest among its author's other ones.
        own_chances = np.vstack([nothing, *(chances[turns[turn]] for turn in spoken)])
        highest_of[author] = np.sort(own_chances, axis=0)[-2:]
    rows = []
    for turn, own in enumerate(turns):
        first, author = statements[own[0]], authors[turn]
        is_other, is_start = not first.by_reporter, first.since_start == 0
        heard = words[turn - 1] if turn and authors[turn - 1] != author else ""
        is_answered = turn + 1 < len(turns) and statements[turns[turn + 1][0]].by_reporter
        helps, (second, highest) = helping_of[author], highest_of[author]
        speaker = [
            1,
            *helping[turn],
            *helps,
            first.since_start == 1,
            is_answered and bool(_WILL_TRY.search(words[turn + 1])),
        ]
        of_turn = [
            *(is_other and value for value in speaker),
            *(bool(question.search(heard)) for question in _QUESTIONS),
            "?" in heard,
            first.since_start < 0,
            len(statements) == 1,
            is_start and len(statements) > 1,
            is_start and len(statements) > len(own) == 1,
        ]
        whole = chances[own].mean(axis=0) * is_other
        for at in own:
            rest = np.where(chances[at] < highest, highest, second)
            features = [
                np.log(chances[at] + 1e-4) / 2,
                chances[at] * is_other,
                chances[at - 1] if at > own[0] else nothing,
                chances[at + 1] if at < own[-1] else nothing,
                rest * is_other,
                rest * is_start,
                whole,
                [is_start and at == own[0] != own[-1], at == own[-1] != own[0]],
                of_turn,
            ]
            rows.append(np.hstack(features))
    return np.array(rows, dtype=np.float32)
