"""Whether what a masking pattern matched, in its group `it`, is really private."""

import re
from collections.abc import Callable
from itertools import pairwise

Check = Callable[[re.Match[str]], object]

PASSWORD = (
    r"(?:pass ?word|passwd|passphrase|passcode|passwort|kennwort|contraseña|mot de passe|пароль"
    r"|(?<![a-z])(?:pwd?|senha))(?![^\W_])"
)

_DATE = re.compile(r"(?:(?:19|20)\d\d([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2(?:19|20)\d\d)\b")
_NOT_A_VALUE = re.compile(r"^(?:\$\{|\$[A-Z_]+$|[<{%/~]|\W+$|https?:|os\.|process\.)|\w[(\[]")
_INFLECTED = re.compile(r"..(?:ed|ing|able|ible|less|ful|ous|ive)$|[а-я](?:[ые]й|ся|ет|ен|ит)$")
_PRODUCT = re.compile(
    r"(?i)(?:(?:office|microsoft|[om]|windows|win|ubuntu|python|sha|md|base|aes|utf|wpa|ipv|oauth"
    r"|auth|pbkdf|argon|log4j|iphone|ios|v)-?[\d.]*|[12](?:fa|password)|\d+-?(?:char|digit|day)\w*)$"
)
_REFERENCE = re.compile(
    r"(?i)\b(?:order|ticket|issue|invoice|tracking|build|run|job|case|ref|reference|error|code"
    r"|size|id|pid|seed|awb)\b\W{0,3}(?:(?:id|no|number|is)\W{1,3}){0,2}$"
)
_INTEGER_LIMITS = {"2147483647", "2147483648", "4294967295", "4294967296"}

_NOT_A_PASSWORD = frozenset(
    """
    about above accurate active after again against alright already also always amazing another
    anymore anything apparently awful back because been before being below between blank both
    broke broken cannot case change clear come common complex correct could current dead default
    definitely different difficult does doesn done down easy either else empty enough error even
    ever every exact expire expiry fail failure false faulty fine first forgot forgotten from gone
    good gonna great hard have help here hidden however identical important incorrect invalid
    isn issue just kept kind know known last least left length less like login long longer lost
    made mandatory maybe might mine more most much must near necessary need neither never none
    nothing null obsolete often okay once only optional other outdated over part password past
    plain plaintext please pretty private problem public quite random rather ready recovery reset
    right safe same secure sent short should shown similar simple since some somehow something
    sometimes soon sort still stolen string strong stuck such sure temporary than thanks that their
    them then there these they this those though true under unique unknown unsafe until update
    urgent useless valid very wasn weak weird well what whatever when where whether which while
    will with within without work works would written wrong your yours
    garbage incomplete insecure mismatch rubbish unsecure
    abgelaufen falsch nicht vergessen incorrecta incorrecto expiré trop
    """.split()  # noqa: SIM905
)

_CODE_ANNOTATIONS = frozenset(
    """
    here channel everyone all
    autowired bean before charset classmethod click component dataclass deprecated echo entity
    font-face import inject injectable input interface keyframes latest media mixin next nonnull
    nullable output override param property return returns staticmethod test throws todo ts-ignore
    type
    """.split()  # noqa: SIM905
)
"""What follows `@` and is no person."""


def _digits(match: re.Match[str]) -> list[int]:
    return [int(character) for character in match["it"] if character.isdecimal()]


def has_digits(fewest: int, most: int) -> Check:
    return lambda match: fewest <= len(_digits(match)) <= most and not _DATE.match(match["it"])


def is_card(match: re.Match[str]) -> bool:
    digits = _digits(match)[::-1]
    luhn = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    is_years = re.fullmatch(r"(?:(?:19|20)\d\d\W?){4}", match["it"])
    # Sixteen digits with a slip in them are still most of a card.
    return (luhn % 10 == 0 or len(digits) == 16) and not is_years


def is_iban(match: re.Match[str]) -> bool:
    iban = re.sub(r"\W", "", match["it"])
    if not (15 <= len(iban) <= 34 and iban.isascii() and len(_digits(match)) >= 10):
        return False
    number = int("".join(str(int(character, 36)) for character in iban[4:] + iban[:4]))
    # One typed with a slip is still someone's account; a checksum in hex is not.
    return number % 97 == 1 or (iban.isupper() and not re.search("[A-Z]", iban[8:]))


def is_random(match: re.Match[str]) -> bool:
    """Random text changes between capitals, small letters and digits far more often than names."""
    classes = [(character.isupper(), character.isdigit()) for character in match["it"]]
    changes = sum(first != second for first, second in pairwise(classes))
    words = sum(map(len, re.findall("[a-z]{4,}", match["it"])))
    is_hex = re.fullmatch(r"(?i)[0-9a-fx_/-]+", match["it"])
    share = len(classes) / 2
    return len(set(classes)) == 3 and changes > 0.9 * share and words < 0.7 * share and not is_hex


def is_key(match: re.Match[str]) -> bool:
    value = match["it"]
    return bool(re.search(r"\d", value) or re.fullmatch("[a-zA-Z]{20,}", value)) and not (
        _DATE.match(value) or _NOT_A_VALUE.search(value)
    )


def is_password(match: re.Match[str]) -> bool:
    """After `password is`, anything but the words that people say of passwords."""
    value = match["it"].rstrip("!")
    if not value or _NOT_A_VALUE.search(value) or _DATE.match(value):
        return False
    if re.fullmatch(r"[^\W\d_]+(?:[-'’/][^\W\d_]+)*", value):
        word = re.split("[-'’/]", value.lower())[0]
        is_adverb = word.endswith("ly") and match.string.startswith(" ", match.end("it"))
        is_prose = word in _NOT_A_PASSWORD or _INFLECTED.search(word) or is_adverb
        return len(word) > 3 and not is_prose
    return len(value) > 3 and not _PRODUCT.match(value)


def is_unlike_a_word(match: re.Match[str]) -> bool:
    return bool(re.search(r"\d|\w[!@#$%^&*]+\w", match["it"])) and is_password(match)


def is_strong_password(match: re.Match[str]) -> bool:
    value = match["it"]
    mixed = re.search("[!@#$%^&*]", value) or value not in (value.lower(), value.upper())
    nearby = match.string[max(0, match.start() - 80) : match.end() + 80]
    return bool(
        mixed
        and re.search(r"\d", value)
        and re.search("[a-zA-Z]{2}", value)
        and re.search(rf"(?i){PASSWORD}|\b(?:credentials|creds)\b", nearby)
        and is_password(match)
    )


def is_unlabelled_phone(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - 24) : match.start()]
    return match["it"] not in _INTEGER_LIMITS and not _REFERENCE.search(before)


def is_person(match: re.Match[str]) -> bool:
    return match["it"][1:].lower() not in _CODE_ANNOTATIONS
