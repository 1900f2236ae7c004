"""Small made-up sets of texts, in which the right pattern is known."""

import random

_THINGS = ["widget", "calendar", "editor", "search", "export", "camera", "folder", "theme"]
_ASKING = ["please add a {}", "I wish it had a {}", "Nice app. Please add the {} soon"]
_CONTENT = ["the {} is great", "I love the {}", "I add notes to the {}", "it can please a {} fan"]


def reviews(n, seed):
    """Texts, and whether each asks for something. One in four does."""
    rng = random.Random(seed)
    labels = [row % 4 == 0 for row in range(n)]
    forms = [rng.choice(_ASKING if label else _CONTENT) for label in labels]
    return [form.format(" ".join(rng.sample(_THINGS, 2))) for form in forms], labels
