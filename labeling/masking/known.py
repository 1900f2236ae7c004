"""What a workspace knows that tells names from other words: its members and its vocabulary."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

from labeling.examples import Entity, Example, TrainingData
from labeling.masking.tagger import Tagged, shipped_tagger
from labeling.masking.words import SIGNS, WORD, Listed, folded, hashed

_ABOUT_A_PERSON = re.compile(
    r"(?i)person|^per$|^(?:first|last|full|given|family|sur|customer|user)?[_ -]?name$"
    r"|recipient|payee|contact|employee|colleague|address|street|user|member|owner|author"
    r"|assignee|manager|doctor|patient|customer|guest|attendee|friend"
)
_EXAMPLES_THAT_MAKE_A_TERM = 3
_ALSO_NO_NAME = Listed.ENGLISH_WORD | Listed.OTHER_WORD | Listed.PRODUCT
_LONGEST_NAME = 5
_RELATIVE = re.compile(
    r"(?i)\b(?:my name is|(?:my|our) (?:son|daughter|wife|husband|partner|sister|brother|friend"
    r"|colleague|coworker|boss|manager)) (?!will\b|may\b)(\w+)"
)
"""After these, a name that is also a word, such as Lily or Mark, is a name."""
_BANKING_TERM = re.compile(r"(?:iban|IBAN|clabe|CLABE)(?: \w\w?)*")
"""Word lists know these as given names. Spelt as a name, or with a surname, they are masked."""
_SIGN = re.compile(f"[{SIGNS}]")
_NEXT_WORD = re.compile(r"[ -](?:(?:de|van|von|ten|der|da|del|di|al|bin) ){0,2}([^\W\d_]{2,})\b")


def _words(text: str) -> tuple[str, ...]:
    return tuple(folded(word) for word in WORD.findall(text) if word[0].isalnum())


def member_keys(names: Iterable[str]) -> set[int]:
    """Hashes of each whole name and of its words, so that no list of members need be kept."""
    keys: set[int] = set()
    for words in map(_words, names):
        keys.update(hashed(part) for part in (" ".join(words), *words) if len(part) > 1)
    return keys


def terms_of(data: TrainingData) -> list[str]:
    """What lookup tables and synonyms list, unless they list people or addresses."""
    tables = [values for name, values in data.lookups.items() if not _ABOUT_A_PERSON.search(name)]
    return sorted({*chain(*tables, data.synonyms, *data.synonyms.values())})


def annotated_things(text: str, entities: Iterable[Entity]) -> set[str]:
    """The words that are annotated as a room, a product or the like, and are no common name."""
    values = (text[e.start : e.end] for e in entities if not _ABOUT_A_PERSON.search(e.entity))
    return {
        w for value in values for w in _words(value) if Listed.COMMON_GIVEN_NAME not in _listed(w)
    }


class Known:
    def __init__(
        self,
        examples: Iterable[Example] = (),
        terms: Iterable[str] = (),
        members: Iterable[int] = (),
    ) -> None:
        """`examples` are the project's own, not approved messages. See `member_keys`."""
        self._members = set(members)
        self._terms = {word for term in terms for word in _words(term)}
        self._texts_with: defaultdict[str, list[str]] = defaultdict(list)
        for example in examples:
            words = set(_words(example.text))
            for entity in example.entities:
                annotated = _words(example.text[entity.start : entity.end])
                words.difference_update(annotated)
                if not _ABOUT_A_PERSON.search(entity.entity):
                    self._terms.update(annotated)
            for word in words:
                if len(self._texts_with[word]) < _EXAMPLES_THAT_MAKE_A_TERM:
                    self._texts_with[word].append(example.text)
        self._is_term = cache(self._is_term_by_its_use)

    def names_and_addresses(self, text: str, things: set[str]) -> Iterator[Tagged]:
        """`things` are words that are no names in this text."""
        words = [word for word in WORD.finditer(text) if word[0][0].isalnum()]
        names: set[str] = set()
        found = [*self._members_in(words)] if self._members else []
        for span in shipped_tagger().find(text, self._evidence if self._members else None):
            value = text[span.start : span.end]
            if span.kind == "address":
                if may_be_an_address(value) and not self._is_phrase(value):
                    found.append(span)
            elif _may_be_a_name(value) and not (
                things >= {*_words(value)} or self._are_terms(value)
            ):
                found += [span, *_surname_after(text, span)]
                names.update(name for name in _words(value) if not _is_also_a_word(name))
        for relative in _RELATIVE.finditer(text):
            if Listed.GIVEN_NAME | Listed.ENGLISH_PROPER_NOUN in _listed(relative[1]):
                found.append(Tagged(*relative.span(1), "person"))
        # A name that is plain in one place may be less so in another.
        found += [Tagged(*w.span(), "person") for w in words if names and folded(w[0]) in names]
        return _joined(text, found)

    def _members_in(self, words: list[re.Match[str]]) -> Iterator[Tagged]:
        plain = [folded(word[0]) for word in words]
        for first in range(len(words)):
            for end in range(first + 2, min(first + _LONGEST_NAME, len(words)) + 1):
                if hashed(" ".join(plain[first:end])) in self._members:
                    yield Tagged(words[first].start(), words[end - 1].end(), "person")

    def _evidence(self, word: str) -> float:
        """In log odds. A member called Will does not make every "will" a name."""
        if hashed(folded(word)) not in self._members:
            return 0
        return 2 if _is_also_a_word(word) else 12

    def _are_terms(self, value: str) -> bool:
        words = _words(value)
        if _SIGN.search(value):
            return self._terms.issuperset(words) or self._is_phrase(value)
        # Two ordinary words can make a name, as in Mark Green.
        is_like_a_name = len(words) > 1 and Listed.COMMON_GIVEN_NAME in _listed(words[0])
        if is_like_a_name and not self._is_phrase(value):
            return False
        return all(self._is_term(word) for word in words if len(word) > 1)

    def _is_phrase(self, value: str) -> bool:
        words = _words(value)
        texts = (text for word in words for text in self._texts_with.get(word, ()))
        return self._terms.issuperset(words) or any(value.lower() in text.lower() for text in texts)

    def _is_term_by_its_use(self, word: str) -> bool:
        """An example that says "my name is Anna" does not make every Anna a term."""
        texts = self._texts_with.get(word, [])
        if word in self._terms:
            return True
        if hashed(word) in self._members or Listed.COMMON_GIVEN_NAME in _listed(word):
            return not _is_also_a_word(word) and any(word not in _names_in(text) for text in texts)
        return len(texts) == _EXAMPLES_THAT_MAKE_A_TERM or any(
            word not in _names_in(text) for text in texts
        )


def is_ordinary_word(word: str) -> bool:
    """A dictionary has it, and it is nobody's given name."""
    listed = _listed(word)
    is_name = listed & (Listed.GIVEN_NAME | Listed.COMMON_GIVEN_NAME)
    return word.isalpha() and Listed.ENGLISH_WORD in listed and not is_name


def may_be_an_address(value: str) -> bool:
    marks = r"[路街道巷弄室栋町丁番로길동]|\d-\d" if _SIGN.search(value) else r"[^\W\d]{3}"
    return bool(re.search(r"\d", value) and re.search(marks, value))


def _may_be_a_name(value: str) -> bool:
    if _SIGN.search(value):
        return 2 <= len(value) <= 7 and Listed.SURNAME in _listed(value[0])
    if _BANKING_TERM.fullmatch(value):
        return False
    ending = re.search(r"\w\.([a-z]{1,4})$", value)
    is_file = ending and Listed.SURNAME not in _listed(ending[1])
    return len(value) > 1 and not (is_file or re.search(r"[\d@_/]", value))


def _surname_after(text: str, name: Tagged) -> Iterator[Tagged]:
    """Half a name left beside a stand-in would give the person away."""
    after = _NEXT_WORD.match(text, name.end)
    if after and after[1].istitle() and text[name.start].isupper():
        listed = _listed(after[1])
        if Listed.SURNAME in listed or not listed & (_ALSO_NO_NAME | Listed.ENGLISH_PROPER_NOUN):
            yield Tagged(name.start, after.end(), "person")


def _listed(word: str) -> Listed:
    return shipped_tagger().lexicon.listed(word)


def _is_also_a_word(word: str) -> bool:
    return len(word) < 3 or bool(_listed(word) & _ALSO_NO_NAME)


def _names_in(text: str) -> set[str]:
    return {
        word for start, end, _ in shipped_tagger().find(text) for word in _words(text[start:end])
    }


def _joined(text: str, spans: list[Tagged]) -> Iterator[Tagged]:
    """In order, with those that overlap, and names that one space parts, made one."""
    last = None
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        touches = last and span.kind == last.kind and text[last.end : span.start] == " "
        if last and (touches or span.start < last.end):
            last = last._replace(end=max(last.end, span.end))
            continue
        if last:
            yield last
        last = span
    if last:
        yield last


NOTHING = Known()
