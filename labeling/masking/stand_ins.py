"""What is put in a private value's place: a harmless one of the same kind and shape."""

import re
from collections.abc import Callable

StandIns = Callable[[str], tuple[str, ...]]
"""For a value, the stand-in if it is the first of its kind in a text, the second, and so on."""

_PEOPLE = (
    ("[\u3040-\u30ff]", ("山田太郎", "山田花子")),
    ("[\u3400-\u9fff]", ("张三", "李四")),
    ("[\uac00-\ud7af]", ("홍길동", "김철수")),
    ("[\u0e00-\u0e7f]", ("สมชาย ใจดี", "สมหญิง ใจดี")),
    ("[\u0400-\u04ff]", ("Иван Иванов", "Пётр Петров")),
    ("[\u0600-\u06ff]", ("فلان الفلاني", "علان الفلاني")),
    ("[\u0900-\u097f]", ("अमुक कुमार", "अमुका कुमारी")),
    ("", ("Robin Doe", "Casey Roe", "Drew Poe")),
)
_ADDRESSES = (
    ("[\u3040-\u30ff]|丁目", ("見本町1丁目1番1号", "見本町2丁目2番2号")),
    ("[\u3400-\u9fff]", ("示例路1号", "示例路2号")),
    ("[\uac00-\ud7af]", ("예시로 1", "예시로 2")),
    ("[\u0400-\u04ff]", ("ул. Примерная 1", "ул. Примерная 2")),
    (r"(?i)\w(?:stra(?:ß|ss)e|str\.|weg|platz|gasse|allee)", ("Musterstraße 1", "Musterstraße 2")),
    (r"(?i)\b(?:calle|avenida|paseo|plaza)\b", ("Calle Ejemplo 1", "Calle Ejemplo 2")),
    (r"(?i)\brua\b", ("Rua Exemplo 1", "Rua Exemplo 2")),
    (r"(?i)\brue\b", ("1 Rue Exemple", "2 Rue Exemple")),
    ("", ("1 Example Street", "2 Sample Road")),
)


def one_of(*stand_ins: str) -> StandIns:
    return lambda _: stand_ins


def blanked(value: str) -> str:
    """`Ab-71` becomes `Xx-00`."""
    return re.sub(r"[^\W_]", lambda c: "0" if c[0].isdigit() else "xX"[c[0].isupper()], value)


def same_shape(value: str) -> tuple[str, ...]:
    return (blanked(value),)


def person(name: str) -> tuple[str, ...]:
    names = _alike(name, _PEOPLE)
    return names if " " in name else tuple(whole.split()[0] for whole in names)


def picked(words: str) -> tuple[str, ...]:
    """For words that a person chose, which are mostly a name that was missed."""
    return (
        person(words)
        if re.fullmatch(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*", words)
        else same_shape(words)
    )


def address(value: str) -> tuple[str, ...]:
    return _alike(value, _ADDRESSES)


def birth_date(date: str) -> tuple[str, ...]:
    if re.search(r"[^\W\d年月日년월일]", date):
        return ("1 january 1900" if date.islower() else "1 January 1900",)
    by_length = {1: "1", 2: "01", 4: "1900", 6: "010100", 8: "19000101"}
    return (re.sub(r"\d+", lambda digits: by_length.get(len(digits[0]), "1"), date),)


def _alike(value: str, choices: tuple[tuple[str, tuple[str, ...]], ...]) -> tuple[str, ...]:
    for _, stand_ins in choices:
        if value in stand_ins:
            return stand_ins
    stand_ins = next(stand_ins for pattern, stand_ins in choices if re.search(pattern, value))
    return tuple(map(str.lower, stand_ins)) if value.islower() else stand_ins
