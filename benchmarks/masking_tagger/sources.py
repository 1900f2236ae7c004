"""The names, places and ordinary sentences that the tagger learns from."""

import gettext
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

import yaml

from labeling.encoder import INT8, MULTILINGUAL_ENCODER
from labeling.encoder.hub import model_file

LANGUAGES = "de es fr pt pt_BR it nl pl ru uk tr sv da cs id vi ar hi el he zh_Hans zh_Hant ja ko"
# These name people in most of their queries.
_ABOUT_PEOPLE = {"text", "make_call", "share_location", "change_user_name", "change_ai_name"}

ByLocale = dict[str, list[str]]


@cache
def written() -> dict[str, Any]:
    """Model-written frames and word lists. Each list is one string, with | between its items."""

    def split(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: split(item) for name, item in value.items()}
        return [item.strip().replace("\\n", "\n") for item in value.split("|") if item.strip()]

    return split(yaml.safe_load((Path(__file__).parent / "frames.yml").read_bytes()))


def _folder(package: str) -> Path:
    return Path(find_spec(package).origin).parent


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict) and not all(isinstance(v, int | float) for v in value.values()):
        yield from _strings(list(value.values()))
    elif isinstance(value, list | tuple | dict):
        for item in value:
            yield from _strings(item)


def _faker(provider: str, attribute: str) -> ByLocale:
    found = {}
    for module in iter_modules([str(_folder("faker") / "providers" / provider)]):
        lists = vars(import_module(f"faker.providers.{provider}.{module.name}").Provider)
        names = [name for name in lists if re.fullmatch(attribute, name)]
        found[module.name] = list(_strings([lists[name] for name in names]))
    return found


def _mimesis(file: str, *keys: str) -> ByLocale:
    found = {}
    for path in sorted(_folder("mimesis").glob(f"datasets/*/{file}.json")):
        lists = json.loads(path.read_bytes())
        found[path.parent.name] = list(_strings([lists.get(key) for key in keys]))
    return found


def _by_language(*sources: ByLocale) -> ByLocale:
    merged = defaultdict(set)
    for source in sources:
        for locale, values in source.items():
            is_own = locale in ("en_IN", "en_NG", "en_KE", "en_PK", "en_TH")
            merged[locale if is_own else locale[:2]].update(v for v in values if "{" not in v)
    return {language: sorted(values) for language, values in sorted(merged.items()) if values}


@cache
def given_names() -> ByLocale:
    faker = _faker("person", r"first_(?:romanized_)?names(?:_female|_male)?")
    return _by_language(faker, _mimesis("person", "names"), {"xx": written()["given_names"]})


@cache
def common_given_names() -> list[str]:
    faker = _faker("person", r"first_names(?:_female|_male)")
    return [*faker["en_US"], *faker["en_GB"], *written()["given_names"]]


@cache
def surnames() -> ByLocale:
    faker = _faker("person", r"(?:\w+_)?last_(?:romanized_)?names(?:_female|_male)?")
    return _by_language(faker, _mimesis("person", "surnames"), {"xx": written()["surnames"]})


@cache
def places() -> ByLocale:
    faker = _faker("address", "cities|city_names|countries|states|provinces|towns")
    mimesis = _mimesis("address", "city", "country", "state")
    return _by_language(faker, mimesis, {"en": written()["places"]})


@cache
def other_words() -> ByLocale:
    return _by_language(_faker("lorem", "word_list"), _mimesis("text", "words"))


@cache
def translated_sentences() -> ByLocale:
    """Django's messages, which give ordinary prose in many languages."""
    found = defaultdict(set)
    for language in LANGUAGES.split():
        for path in _folder("django").glob(f"**/locale/{language}/LC_MESSAGES/*.mo"):
            with path.open("rb") as file:
                messages = gettext.GNUTranslations(file)._catalog.values()
            plain = (re.sub(r"%\(\w+\)\w|%\w|\{\w*\}|<[^>]*>", "", text) for text in messages)
            found[language[:2]].update(" ".join(t.split()) for t in plain if 3 < len(t) < 160)
    for language, texts in _by_language(_mimesis("text", "quotes", "answers")).items():
        if language in found:
            found[language].update(texts)
    return {language: sorted(filter(None, texts)) for language, texts in found.items()}


@cache
def vocabulary_words() -> list[str]:
    """Words of a hundred languages, most of them common, as multilingual BERT lists them."""
    pieces = model_file("google-bert/bert-base-multilingual-cased", "vocab.txt").read_text().split()
    return [piece for piece in pieces if piece.isalpha() and piece.islower() and len(piece) > 2]


@cache
def unspaced_words() -> ByLocale:
    """The multilingual encoder's Chinese, Japanese and Korean words."""
    path = model_file(MULTILINGUAL_ENCODER.removeprefix(INT8), "tokenizer.json")
    pieces = [piece.strip("▁") for piece, _ in json.loads(path.read_bytes())["model"]["vocab"]]
    scripts = {
        "zh": "[\u4e00-\u9fff]{2,}|[的了吗在是有和我你会给把到要]",
        "ja": "[\u4e00-\u9fff]{0,2}[\u3040-\u30ff]+",
        "ko": "[\uac00-\ud7af]{2,}",
    }
    return {name: [p for p in pieces if re.fullmatch(s, p)] for name, s in scripts.items()}


def queries(data: Path) -> list[str]:
    """Training splits only. HINT3 and VIRA stay out, so that they show unseen traffic."""
    files = ("banking77/train.jsonl", "clinc150/train.jsonl")
    lines = (line for name in files for line in (data / "intents" / name).read_bytes().splitlines())
    return [row["text"] for row in map(json.loads, lines) if row["intent"] not in _ABOUT_PEOPLE]


def chat(data: Path) -> list[str]:
    """#ubuntu messages that name nobody in the channel."""
    texts = []
    with gzip.open(data / "chat/irc/train.jsonl.gz") as file:
        for log in map(json.loads, file):
            nicks = {(message["author"] or "").lower() for message in log["messages"]}
            for message in log["messages"][:600]:
                text = re.sub(r"^\S+[:,] ", "", message["text"])
                is_plain = not message["system"] and 8 < len(text) < 160
                if is_plain and nicks.isdisjoint(re.findall(r"\w+", text.lower())):
                    texts.append(text)
    return list(dict.fromkeys(texts))
