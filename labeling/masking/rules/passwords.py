"""Telling a password or key from the words that people say about one."""

import re
from itertools import pairwise, takewhile

from labeling.masking.rules.rule import DATE, compiled, cue
from labeling.masking.tagger import shipped_tagger
from labeling.masking.words import Listed

PASSWORD = (
    r"(?:(?:pas{1,3} ?w[o0]?r?d|pass(?:owrd|wrod|wor|phrase|code)|passwort|kennwort|contrase[ñn]a"
    r"|mot de passe|wachtwoord|has[łl]o|lösenord|kata sandi|mật khẩu|[şs]ifrem?|парол[ья]"
    r"|(?<![a-z])(?:pwd?|p/w|pswd|psw|senha|clave|mdp|parola|psk|wi-?fi (?:key|code)))(?![^\W_])"
    r"|密码|密碼|口令|パスワード|비밀번호|비번|รหัสผ่าน|كلمة (?:المرور|السر)|पासवर्ड)"
)
_ABOUT_PASSWORDS = compiled(
    cue("credentials|creds|log(?:ged|ging)? ?[io]n|sign(?:ed|ing)? ?in|username", PASSWORD)
)

_NOT_A_VALUE = re.compile(r"^(?:\$\{|\$[A-Z_]+$|[<{%/~]|\W+$|https?:|os\.|process\.)|\w[(\[]")
_NOT_TYPED = re.compile(r"%[\dA-F]{2}|[\w-]#\d{1,3}$|@[\da-f]{6,}$|@v?\d\d?$|\$\d$|^[#@]")
_INFLECTED = re.compile(r"..(?:ed|ing|able|ible|less|ful|ous|ive)$|[а-я](?:[ые]й|ся|ет|ен|ит)$")
_PRODUCT = re.compile(
    r"(?i)(?:(?:office|microsoft|[om]|windows|win|ubuntu|python|sha|md|base|aes|utf|wpa|ipv|oauth"
    r"|dynamics|auth|pbkdf|argon|log4j|iphone|ios|v)-?[\d.]*|[12](?:fa|password)|\d+-?"
    r"(?:char|digit|day)\w*)$"
)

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
    a an and are as at be but by can for i if in is it me my no not now of on or pls plz so the to
    too we why you yet
    abgelaufen falsch gesperrt leider nicht ungültig vergessen demasiado incorrecta incorrecto
    inválida errada expirada incorreta expiré bloqué trop
    """.split()  # noqa: SIM905
)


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
        DATE.match(value) or _NOT_A_VALUE.search(value)
    )


def is_password(match: re.Match[str]) -> bool:
    """After `password is`, anything but the words that people say of passwords."""
    value = match["it"].rstrip("!")
    if not value or _NOT_A_VALUE.search(value) or DATE.match(value):
        return False
    if re.fullmatch(r"[^\W\d_]+(?:[-'’/][^\W\d_]+)*", value):
        word, *more = re.split("[-'’/]", value.lower())
        is_adverb = word.endswith("ly") and match.string.startswith(" ", match.end("it"))
        return len(more) > 2 or (len(word) > 3 and not (_is_prose(word) or is_adverb))
    return len(value) > 3 and not _PRODUCT.match(value)


def _is_prose(word: str) -> bool:
    listed = shipped_tagger().lexicon.listed(word)
    is_inflected = _INFLECTED.search(word) and (Listed.ENGLISH_WORD in listed or not word.isascii())
    return bool(word in _NOT_A_PASSWORD or is_inflected or listed == Listed.OTHER_WORD)


def passphrase(match: re.Match[str]) -> tuple[int, int] | None:
    """Three or more words in a row, none of which holds a sentence together."""
    words = re.finditer(r"\S+", match["it"])
    phrase = list(takewhile(lambda word: word[0].lower() not in _NOT_A_PASSWORD, words))
    if len(phrase) < 3 or _is_prose(phrase[0][0].lower()) or phrase[0][0].endswith("ly"):
        return None
    return match.start("it"), match.start("it") + phrase[-1].end()


def is_unlike_a_word(match: re.Match[str]) -> bool:
    return bool(re.search(r"\d|\w[!@#$%^&*]+\w", match["it"])) and is_password(match)


def is_strong_password(match: re.Match[str]) -> bool:
    """Letters, digits and a symbol need no cue; letters and digits need talk of logging in."""
    value = match["it"]
    if not (re.search(r"\d", value) and re.search("[a-zA-Z]{2}", value) and is_password(match)):
        return False
    has_symbol = re.search("[!@#$%^&*]", value)
    has_both_cases = value not in (value.lower(), value.upper())
    if has_symbol and has_both_cases and len(value) >= 8 and not _NOT_TYPED.search(value):
        return True
    nearby = match.string[max(0, match.start() - 80) : match.end() + 80]
    is_mixed = has_symbol or (has_both_cases and not _is_like_a_model(value))
    return bool(is_mixed and _ABOUT_PASSWORDS.search(nearby))


def _is_like_a_model(value: str) -> bool:
    """`Pixel7` and `X1Carbon`, but neither `Summer24` nor `Marm4lade`."""
    listed = [shipped_tagger().lexicon.listed(word) for word in re.findall("[A-Za-z]{2,}", value)]
    is_spelt_out = all(Listed.ENGLISH_WORD in lists for lists in listed) and value[-1].isalpha()
    return Listed.PRODUCT in listed[0] or (is_spelt_out and not re.search(r"\d[a-z]", value))
