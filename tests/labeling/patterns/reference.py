"""A plain matcher that walks the tree over one text's tokens, and random patterns to try it on."""

from hypothesis import strategies as st

from labeling.patterns import tree
from labeling.patterns.tokens import tag, tokenize


class Reference:
    def __init__(self, text, gazetteer):
        self.tokens = tokenize(text)
        self.tags = tag(self.tokens)
        self.gazetteer = gazetteer

    def occurs(self, pattern):
        return any(self.ends(pattern, start) for start in range(len(self.tokens) + 1))

    def ends(self, pattern, start):
        match pattern:
            case tree.Seq(parts):
                places = {start}
                for part in parts:
                    places = {end for place in places for end in self.ends(part, place)}
                return places
            case tree.Or(parts):
                return {end for part in parts for end in self.ends(part, start)}
            case tree.Maybe(part):
                return {start} | self.ends(part, start)
            case tree.Repeat(part, least, most):
                return {
                    end
                    for end in range(start + least, len(self.tokens) + 1)
                    if (most is None or end - start <= most)
                    and all(self.meets(part, place) for place in range(start, end))
                }
            case tree.Type(name):
                terms = map(tokenize, self.gazetteer[name])
                return {start + len(t) for t in terms if self.tokens[start : start + len(t)] == t}
        return {start + 1} if start < len(self.tokens) and self.meets(pattern, start) else set()

    def meets(self, condition, place):
        match condition:
            case tree.Literal(token):
                return self.tokens[place] == token
            case tree.Prefix(start):
                return self.tokens[place].startswith(start)
            case tree.Tag(name):
                return self.tags[place] == name
            case tree.Not(part):
                return not self.meets(part, place)
            case tree.And(parts):
                return all(self.meets(part, place) for part in parts)
            case tree.Or(parts):
                return any(self.meets(part, place) for part in parts)
            case tree.Type():
                return any(e > place for s in range(place + 1) for e in self.ends(condition, s))
        return condition == tree.ANY


WORDS = ["add", "adds", "it", "dark", "mode", "can't", "?", '"']
GAZETTEER = {"theme": ["dark mode", "dark", "mode it add"], "my app": ["it"]}

texts = st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join)


def _joined(kind, parts):
    return st.lists(parts, min_size=2, max_size=3).map(lambda some: tree.join(kind, some))


_terminals = st.sampled_from(
    [
        *map(tree.Literal, WORDS),
        *map(tree.Type, GAZETTEER),
        *map(tree.Tag, ["VERB", "NOUN", "NEG"]),
        tree.Prefix("ad"),
        tree.ANY,
    ]
)
_conditions = st.recursive(
    _terminals,
    lambda inner: inner.map(tree.Not) | _joined(tree.And, inner) | _joined(tree.Or, inner),
    max_leaves=3,
)
_repeats = st.builds(
    lambda part, limits: tree.Repeat(part, *limits),
    _conditions,
    st.sampled_from([(0, None), (1, None), (2, None), (0, 2), (2, 2), (1, 3)]),
)
patterns = st.recursive(
    _conditions | _repeats,
    lambda inner: _joined(tree.Seq, inner) | _joined(tree.Or, inner) | inner.map(tree.Maybe),
    max_leaves=5,
).filter(lambda pattern: not tree.can_be_empty(pattern))
