"""Rules for e-mail addresses, phones and mentions, and for what the tagger cannot read."""

import re

from labeling.masking import stand_ins
from labeling.masking.rules.rule import (
    GAP,
    NUMBER_ENDS,
    NUMBER_STARTS,
    SIGN,
    both,
    cue,
    digits_of,
    few_words,
    has_digits,
    is_no_reference,
    rules,
)
from labeling.masking.stand_ins import one_of

_PHONE = cue(
    r"(?:tele|cell)?phone|ph|tel|mobile|mob|cell|landline|fax|whats ?app|call(?:s|ed|ing"
    r"|back)?|text(?:s|ed)?"
    r"|sms|messages?|ring|dial|reach(?:ed|able)?|contact|(?:my|new|old|his|her|this"
    r"|registered) (?:number|no|num)"
    r"|\w{0,6}(?:telefon|handy|ruf)\w{0,8}|erreich\w{0,4}|meine nummer|tel[ée]fono"
    r"|telefone|m[óo]vil"
    r"|celular|ll[áa]m\w{1,6}|(?:mi|meu|mon|mio) n[úu]m[eé]ro|lig(?:ue|ar?)|téléphone|tél|portable"
    r"|\w?appel\w{0,4}|joindre|cellulare|chiam\w{1,6}|bel|телефон\w{0,2}"
    r"|\w{0,4}звон\w{1,4}|мой номер",
    "电话|手机|電話|手機|携帯|連絡先|联系|전화|휴대폰|핸드폰|연락처|제 번호|เบอร์|โทร"
    "|هاتف|جوال|رقمي|फ़?ोन|मोबाइल",
)
_REGIONS = "US GB DE FR ES IT PT BR MX IN CN JP KR TH RU AU NL PL TR ID VN SA EG ZA NG".split()  # noqa: SIM905
_INTEGER_LIMITS = {"2147483647", "2147483648", "4294967295", "4294967296"}
_MOST_GROUPS = 6
_EXTENSION = r"(?: ?(?:x|ext\.?) ?\d{1,5})?"
_DIGITS = rf"(?P<it>\(?\d(?:(?:{GAP}|[()./]){{0,2}}\d){{6,14}}{_EXTENSION}){NUMBER_ENDS}"
_DOT = r"(?:\.|\s?[\[(]dot[\])]\s?|\s(?:dot|punto|ponto|punkt|point)\s)"
_PROVIDER = r"(?:gmail|googlemail|yahoo|hotmail|outlook|icloud|proton(?:mail)?|aol|gmx)"
_NOBODY = "user|username|me|you|name|ubuntu|admin|runner|shared|public|default|app|node|ec2-user"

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


def _is_person(match: re.Match[str]) -> bool:
    return match["it"][1:].lower() not in _CODE_ANNOTATIONS


def _is_no_other_number(match: re.Match[str]) -> bool:
    """A round amount, a version, an address in a network, a time span or a case number."""
    other = (
        r"\d+0{6}|\d{1,3}(?:\.\d{1,3}){3}|\d+\.\d+|\d{1,3}(?:[ .]\d{3})+[ .]000|\d+/(?:19"
        r"|20)\d\d|.*\.\d\..*"
    )
    return not re.fullmatch(other, match["it"]) and is_no_reference(match)


def _is_national_number(match: re.Match[str]) -> bool:
    """Whether some large country has this number, and writes it with these digits."""
    import phonenumbers

    digits = digits_of(match["it"])
    if len(digits) < (10 if digits == match["it"] else 9) or digits in _INTEGER_LIMITS:
        return False
    if len(re.findall(r"\d+", match["it"])) > _MOST_GROUPS:
        return False
    before = match.string[max(0, match.start() - 40) : match.start()]
    if re.match(r"\d{4} \d{4}", match["it"]) and re.search(r"(?:\b\d{4} ){2}$", before):
        return False  # the end of a parcel's number in groups of four
    if re.fullmatch(r"1[5-9]\d{8}(?:\d{3})?", match["it"]):  # a Unix time
        return False
    for region in _REGIONS:
        try:
            number = phonenumbers.parse(digits, region)
        except phonenumbers.NumberParseException:
            continue
        national = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
        whole = f"{number.country_code}{number.national_number}"
        is_written_so = digits in (digits_of(national), f"00{whole}") or (
            digits == whole and len(digits) > 10
        )
        if (is_written_so or (region == "IN" and len(digits) == 10 and digits > "6")) and (
            phonenumbers.is_valid_number(number)
        ):
            return True
    return False


EMAILS = rules(
    "email",
    rf"@|%40|[\[(]at[\])]|\s(?:dot|arroba|at)\s|{_PROVIDER}",
    one_of("name@example.com", "other@example.org", "third@example.net"),
    r"(?<![\w+%-])(?!git@)(?P<it>[\w+%-][\w.+%'-]{0,127}(?:@|%40)(?!\dx\.)"
    r"(?:[\w-]{1,63}\.){1,8}(?!service\b)[^\W\d_]{2,24})",
    rf"(?<![\w.+-])(?P<it>[\w+-]{{1,64}}(?:{_DOT}[\w+-]{{1,64}}){{0,3}}"
    rf"(?:(?:\s?[\[(]at[\])]\s?|\sarroba\s|\s@\s|\sat\s(?={_PROVIDER}{_DOT}|[\w-]{{1,63}}\sdot\s))"
    rf"(?:[\w-]{{1,63}}{_DOT}){{1,3}}[a-z]{{2,8}}|@\s?{_PROVIDER}(?:[\s,.]{{1,2}}com)?))\b",
    r"(?<![\w./-])(?P<it>[a-z]{1,30}[._][a-z]{2,30}\d{0,4} at [a-z-]{2,40}\.(?:com|org|net))\b",
)

NAMES_AND_ADDRESSES = (
    *rules(
        "mention",
        "@",
        one_of("@user"),
        r"(?P<it><@[UW][A-Z\d]{2,20}(?:\|[^<>\r\n]{0,80})?>)",
        (
            rf"(?<![\w@/.\\-])(?P<it>@(?:[^\W\d_](?:[.-]?\w){{0,80}}+|[{SIGN}]"
            rf"(?:_?[{SIGN}]){{0,30}}+))(?![(/=])",
            _is_person,
        ),
    ),
    *rules(
        "person",
        r"home/|users[/\\]|linkedin",
        one_of("user"),
        r"linkedin\.com/in/(?P<it>[\w%-]{2,100})",
        rf"(?:(?<![\w.])/home/|(?-i:[/\\]Users)[/\\]{{1,2}})(?!(?:{_NOBODY})\b)"
        rf"(?P<it>\w[\w.-]{{1,32}})[/\\]",
    ),
    *rules(
        "person",
        "<",
        stand_ins.person,
        # A pasted mail's header, with the surname first.
        r"\b(?:from|to|cc):\s\"?(?P<it>[^\W\d_][\w'-]{1,30}, [^\W\d_][\w'-]{1,30})\"?\s<\S{1,80}@",
    ),
    *rules(
        "person",
        "ชื่อ",
        stand_ins.person,
        rf"(?:ผม|ฉัน|หนู|เรา)ชื่อ ?(?P<it>[{SIGN}]{{2,16}}?(?: [{SIGN}]{{2,20}}?)??)(?=ครับ|ค่ะ|คะ|$)",
        rf"(?:ผม|ฉัน|หนู|เรา)ชื่อ ?(?P<it>(?:(?!ครับ|ค่ะ|คะ)[{SIGN}]){{2,16}})",
    ),
)

PHONES = rules(
    "phone",
    r"\d\d|\d \d \d",
    one_of("202-555-0167", "202-555-0168"),
    (
        rf"(?<![\w+])(?P<it>\(?\+ ?[1-9](?:(?:{GAP}|[.()/]){{0,2}}\d){{7,14}}{_EXTENSION})(?!\w)",
        lambda match: match["it"].count(".") != 1,
    ),
    (
        rf"{NUMBER_STARTS}(?P<it>(?:(?:00)?1(?:{GAP}|\.)?)?(?:\(\d{{3}}\){GAP}?|\d{{3}}"
        rf"(?:{GAP}|\.))"
        rf"\d{{3}}(?:{GAP}|\.)\d{{4}}{_EXTENSION}){NUMBER_ENDS}",
        is_no_reference,
    ),
    (
        rf"{_PHONE}{few_words(4)}(?<![\w$€£₹]){_DIGITS}",
        both(has_digits(7, 20), _is_no_other_number),
    ),
    (
        rf"{NUMBER_STARTS}{_DIGITS}(?=[\s(-]{{1,2}}(?:is my (?:new )?(?:number|{_PHONE})"
        rf"|office|fax|mobile|home|cell)\b)",
        both(has_digits(7, 20), _is_no_other_number),
    ),
    (
        rf"{NUMBER_STARTS}(?=\(\d{{1,5}}\)|0[1-9]\d{{0,3}}[ .-]){_DIGITS}",
        both(has_digits(8, 15), _is_no_other_number),
    ),
    (
        rf"{NUMBER_STARTS}(?<!=){_DIGITS}",
        both(both(has_digits(9, 15), _is_no_other_number), _is_national_number),
    ),
)
