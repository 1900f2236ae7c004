"""Making up tagged texts: frames and real sentences, filled with names, addresses and decoys."""

import random
import re
from functools import cache
from pathlib import Path

from faker import Faker
from mimesis import Address

from benchmarks.masking_tagger import sources
from labeling.masking.words import NAME_LISTS, WORD, Lexicon, Listed

OTHER, PERSON, ADDRESS, UNKNOWN = 0, 1, 2, -100
Pieces = list[tuple[str, int]]

_UNSPACED = ("zh", "ja", "ko")
_OWN_SCRIPT = (*_UNSPACED, "ru", "uk", "el", "he", "ar", "hi")
_STREETS = """de_DE de_AT es_ES es_MX pt_BR pt_PT fr_FR fr_CA it_IT nl_NL pl_PL cs_CZ da_DK fi_FI
hu_HU no_NO sv_SE sl_SI hr_HR ro_RO el_GR en_GB en_US en_AU en_IN en_NZ id_ID ru_RU zh_CN
ko_KR""".split()  # noqa: SIM905
_MORE_STREETS = "de es pt fr it nl pl cs da et fi hu is no sv tr el en-gb en-au".split()  # noqa: SIM905
_OTHER_LANGUAGES = [
    name[:2] for name in f"{sources.LANGUAGES} de de de es es fr zh zh ja ko".split()
]
_PRONOUN = re.compile(
    r"^(?:[Ii]t|[Ss]?[Hh]e|[Tt]hey)(?= )"
    r"|\b(?:him|he|she|someone|somebody|(?<=to )me|my (?:friend|mom|wife|sister))\b"
)
_faker, _mimesis = cache(Faker), cache(lambda locale: Address(locale, seed=0))


@cache
def _words_in(language: str) -> list[str]:
    texts = [
        *sources.translated_sentences().get(language, ()),
        *sources.other_words().get(language, ()),
    ]
    return sorted({word for text in texts for word in re.findall(r"\w{4,}", text)} or {"word"})


class Writer:
    def __init__(self, data: Path, lexicon: Lexicon) -> None:
        Faker.seed(0)
        self._random = random.Random(0)
        self._pick, self._written = self._random.choice, sources.written()
        self._listed = cache(lexicon.listed)
        self._queries, self._chat = sources.queries(data), sources.chat(data)
        self._latin = [
            language
            for language, names in sources.given_names().items()
            if names[len(names) // 2] < "\u0250" and language in sources.surnames()
        ]

    def text(self) -> Pieces:
        makers = {
            lambda: self._framed("people"): 26,
            lambda: self._framed("addresses"): 9,
            lambda: self._framed("ordinary"): 17,
            lambda: self._real(self._pick(self._queries)): 14,
            lambda: self._real(self._pick(self._chat)): 14,
            lambda: self._real(self._sentence(self._pick(_OTHER_LANGUAGES))): 24,
            self._inserted: 16,
        }
        pieces = self._random.choices(list(makers), list(makers.values()))[0]()
        if self._chance(0.15):
            more = self._random.choices(list(makers), list(makers.values()))[0]()
            pieces += [(self._pick([". ", ", ", " ", "\n", " and "]), OTHER), *more]
        return self._cased([*pieces, (self._pick(["", "", "", ".", "?", "!"]), OTHER)])

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _sentence(self, language: str) -> str:
        if language == "en":
            return self._pick(self._pick([self._queries, self._queries, self._chat]))
        if language in _UNSPACED and self._chance(0.65):
            own = sources.unspaced_words()
            lists = [own[language], own["zh" if language == "ja" else language]]
            words = [self._pick(self._pick(lists)) for _ in range(self._random.randint(2, 8))]
            gap = " " * (language == "ko" or self._chance(0.1))
            return gap.join(self._varied(words, language, 0.1))
        words = self._pick(sources.translated_sentences()[language]).split()[:14]
        return " ".join(self._varied(words, language, 0.3 * (language not in _UNSPACED)))

    def _varied(self, words: list[str], language: str, share: float) -> list[str]:
        """There is little text in other languages, so each use gets new words and numbers."""

        def other(word: str) -> str:
            if self._chance(0.2):
                return f"{self._number(self._pick([1, 1, 2, 2, 3, 4]))} {word}"
            if language in _UNSPACED:
                return self._slot("c", language)[0][0]
            if len(word) < 4:
                return word
            new = self._pick([self._coined(language), self._pick(_words_in(language))])
            new = self._pick(sources.vocabulary_words()) if self._chance(0.2) else new
            return new.title() if word.istitle() else new.lower()

        return [other(word) if self._chance(share) else word for word in words]

    def _coined(self, language: str) -> str:
        first, second = (self._pick(_words_in(language)) for _ in range(2))
        return first[: self._random.randint(3, 6)] + second[-self._random.randint(2, 5) :].lower()

    def _real(self, text: str) -> Pieces:
        """Real text has a few names, which nobody tagged; typos teach that odd words are none."""
        pieces, done = [], 0
        for match in WORD.finditer(text):
            word, listed = match[0], self._listed(match[0])
            may_be_name = Listed.COMMON_GIVEN_NAME in listed and not listed & (
                Listed.ENGLISH_WORD | Listed.PRODUCT | Listed.OTHER_WORD
            )
            if len(word) > 3 and self._chance(0.04):
                word = self._mistyped(word)
            pieces += [(text[done : match.start()], OTHER), (word, UNKNOWN * may_be_name)]
            done = match.end()
        return pieces

    def _mistyped(self, word: str) -> str:
        at = self._random.randrange(1, len(word) - 1)
        middle = self._pick(["", word[at] * 2, self._pick("aeiou"), word[at - 1]])
        return word[:at] + middle + word[at + 1 :]

    def _inserted(self) -> Pieces:
        """A whole name or an address is one wherever it stands."""
        language = "en" if self._chance(0.8) else self._pick(sources.LANGUAGES.split())[:2]
        text = self._sentence(language)
        if pronoun := _PRONOUN.search(text):
            (start, end), middle = pronoun.span(), self._slot(self._pick("Fgg"), language)
        else:
            start = end = self._pick([0, len(text), *(m.end() for m in re.finditer(" ", text))])
            slot = self._pick("co" if language in _UNSPACED else "FFFFggaacccooookkk")
            middle = [(" ", OTHER), *self._slot(slot, language), (" ", OTHER)]
        return [*self._real(text[:start]), *middle, *self._real(text[end:])]

    def _framed(self, group: str) -> Pieces:
        frames = self._written[group]
        language = "en" if self._chance(0.68) else self._pick(list(frames))
        pieces: Pieces = []
        for at, part in enumerate(re.split(r"\{(\w)\}", self._pick(frames[language]))):
            pieces += self._slot(part, language) if at % 2 else [(part, OTHER)]
        return pieces

    def _slot(self, slot: str, language: str) -> Pieces:
        if slot == "q":
            return self._real(self._sentence(language))
        if slot in "pflFg":
            return [(self._name(slot, language), PERSON)]
        if slot == "a":
            return [(self._address(language), ADDRESS)]
        words = sources.other_words()
        is_local = language != "en" or self._chance(0.6)
        places = sources.places().get(language if is_local else self._pick(self._latin))
        choices = {
            "c": lambda: self._pick(self._pick([places or ["Rome"], self._written["places"]])),
            "o": self._product,
            "m": lambda: self._name("f", language),
            "w": lambda: self._pick(words.get(language, words["en"])),
            "n": lambda: self._number(self._pick([1, 1, 2, 2, 3, 4, 5, 7])),
            "k": lambda: self._measured(language),
            "d": lambda: self._pick(self._written["states"]),
            "t": lambda: self._pick(self._written["teams"]),
            "x": lambda: self._pick(self._written["faults"]),
        }
        return [(choices[slot](), OTHER)]

    def _number(self, digits: int) -> str:
        return str(self._random.randrange(10 ** (digits - 1), 10**digits))

    def _measured(self, language: str) -> str:
        """A thing and its size, which looks much like a street and its number."""
        thing = self._pick([self._coined(language), self._product(), self._coined("id"), ""])
        size = self._number(self._pick([1, 2, 3])) + self._pick([" ", ""])
        return f"{thing} {size}{self._pick(self._written['measures'])}".strip()

    def _product(self) -> str:
        if self._chance(0.6):
            return self._pick(self._written["products"])
        first, second = (self._pick(sources.other_words()["en"]) for _ in range(2))
        firm = self._pick(["Inc", "Ltd", "GmbH", "Group", "Pro", "Plus", "Bank", "Labs", "Max"])
        coined = [first[:4] + second[-4:], first + second, f"{first} {second}", f"{first} {firm}"]
        return self._pick(coined).title()

    def _name(self, slot: str, language: str) -> str:
        if slot == "g" and language not in _OWN_SCRIPT:
            name = self._pick([self._pick(sources.common_given_names()), self._name("f", language)])
            if not self._listed(name) & ~(NAME_LISTS | Listed.ENGLISH_PROPER_NOUN):
                return name
        origin = language
        if language not in _OWN_SCRIPT and self._chance(0.6 if language == "en" else 0.25):
            origin = self._pick([*self._latin, "xx", "xx", "xx", "en_IN", "en_IN", "ru"])
        given, surnames = sources.given_names()[origin], sources.surnames()[origin]
        if origin == "en" and self._chance(0.8):
            given = sources.common_given_names()
        first, last = self._pick(given), self._pick(surnames)
        while language in _UNSPACED and min(first, last) < "\u3040":
            first, last = self._pick(given), self._pick(surnames)
        if slot == "l":
            return last
        if language in _UNSPACED:
            return last + " " * (language == "ja" and self._chance(0.3)) + first
        if slot == "f" or (slot == "p" and self._chance(0.3)):
            return first
        initial = self._pick(given)[0]
        middle = [f"{initial}.", initial, self._pick(given), self._pick(surnames)]
        if self._chance(0.18):
            return f"{first} {self._pick(middle)} {last}"
        rare = [f"{first} {last}-{self._pick(surnames)}", f"{initial}. {last}", f"{last} {first}"]
        return self._pick([*rare, f"{first}.{last}"]) if self._chance(0.1) else f"{first} {last}"

    def _address(self, language: str) -> str:
        number, words = self._number(self._pick([1, 2, 2, 3, 3, 4])), self._written
        if language == "ja":
            town, block = _faker("ja_JP").town(), [self._number(1), self._number(2), number[:2]]
            return town + self._pick(["{}-{}-{}", "{}丁目{}番{}号", "{}丁目{}-{}"]).format(*block)
        unit = f"{self._pick(words['units'])} {self._number(self._pick([1, 2, 3]))}"
        unit += self._pick(["", "", "B", "a"])
        if language == "en" and self._chance(0.5):
            names = [*(self._pick(words["street_words"]) for _ in "ab"), self._name("l", "en")]
            names.append(self._pick(sources.other_words()["en"]).title())
            street = " ".join(self._random.sample(names, self._pick([1, 1, 2])))
            number += self._pick(["", "", "", "", "", "", "b", " N", " W", " East", ","])
            line = f"{number} {street} {self._pick(words['street_kinds'])}"
            if self._chance(0.06):
                block = f"{self._pick(['Sector', 'Block', 'Phase'])} {self._number(2)}"
                line = f"{self._pick(['H No', 'House No.', 'Plot', 'Flat'])} {number} {block}"
            rare = [f"{line} {unit}", f"{line}, {unit}", f"{unit}, {line}", f"{unit} {line}"]
            return self._pick([*rare, *[line] * 7, f"{self._pick(['PO', 'P.O.'])} Box {number}"])
        fakers = [s for s in _STREETS if s[:2] == language != "en"]
        fakers = fakers or [s for s in _STREETS if s[:2] not in _UNSPACED]
        more = [s for s in _MORE_STREETS if language in ("en", s[:2])]
        if more and self._chance(0.4):
            line = _mimesis(self._pick(more)).address()
        else:
            line = _faker(self._pick(fakers)).street_address()
        line = line.replace("\n", ", ").strip()
        if language == "en":
            return f"{number} " * self._chance(0.25) + line + f" {unit}" * self._chance(0.15)
        return line if re.search(r"\d", line) else f"{line} {number}"

    def _cased(self, pieces: Pieces) -> Pieces:
        style = self._random.choices(
            ["as is", "lower", "phone", "upper", "title"], [46, 34, 16, 2, 2]
        )
        change = {"as is": str, "upper": str.upper, "title": str.title}.get(style[0], str.lower)
        pieces = [(change(text), tag) for text, tag in pieces if text]
        if style != ["lower"] and pieces and self._chance(0.8):
            pieces[0] = (pieces[0][0][0].upper() + pieces[0][0][1:], pieces[0][1])
        if style == ["phone"]:
            pieces = [(re.sub(r"\bi\b", "I", text), tag) for text, tag in pieces]
        return pieces
