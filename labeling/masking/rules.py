"""What counts as private in a message, and what stands in for it.

Every repeat is bounded or possessive and starts at the edge of a word, so matching is linear.
Stand-ins come from ranges that are reserved for examples, or are invalid.
"""

import re
from dataclasses import dataclass

from labeling.masking import checks
from labeling.masking.checks import PASSWORD, Check


@dataclass(frozen=True)
class Rule:
    kind: str
    hint: re.Pattern[str]
    """A quick test on the text in lower case, which spares most texts the pattern."""
    pattern: re.Pattern[str]
    """Its group `it` is what is replaced."""
    stand_ins: tuple[str, ...]
    """For the first value in a text, the second, and round again."""
    check: Check


def _rules(
    kind: str, hint: str, stand_ins: tuple[str, ...], *patterns: str | tuple[str, Check]
) -> list[Rule]:
    checked = [(p, bool) if isinstance(p, str) else p for p in patterns]
    return [Rule(kind, re.compile(hint), re.compile(p, re.I), stand_ins, c) for p, c in checked]


_SPACE = r"[^\S\r\n]"
_GAP = rf"(?:{_SPACE}|[-–])"
_NUMBER_STARTS = r"(?<![\w#$€£₹+/])(?<!\d[.,:])(?<!\w-)"
_NUMBER_ENDS = r"(?![\w%]|[.,:-]\d|\s?(?:dollars|euros?|pounds|rupees|usd|eur|gbp|bytes|ms)\b)"
_QUOTE = "[\"'`“”‘’]"
_ASSIGNED = rf"{_QUOTE}?{_SPACE}{{0,3}}(?:=>|:=|[:=]){_SPACE}{{0,3}}"
_IS = r"(?:is|was|ist|lautet|es|est)"
_FILLER = r"(?:[\s:=#.,-]{1,4}(?:number|num|nr|no|id|is|was|it|me|us|on|at|to|my|the|of)\b){0,4}"
_LEADS_TO = rf"\b{_FILLER}[\s:=#.-]{{0,4}}"

_PASSWORD_HINT = "pass|pw|пароль|contraseña|senha|kennwort|cred"
_VALUE = rf"(?!{_QUOTE})(?P<it>\S{{0,127}}[^\s.,;:?)\"'`”’])"
_QUOTED_VALUE = rf"{_QUOTE}(?P<it>[^\"'`“”‘’\r\n]{{1,128}}){_QUOTE}"
_FOR_WHAT = r"(?:\s(?:for|of|on|to|at|in|i|that)(?:\s[\w@.'-]{1,40}){1,4}?)?"
_PASSWORD_IS = (
    rf"{PASSWORD}{_FOR_WHAT}\s(?:{_IS}|should be)(?:\s(?:now|still|just|set to))?:?\s{{1,3}}"
)
_CLAUSE_ENDS = rf"(?=[.,;?)]{{0,3}}{_SPACE}{{0,3}}(?:$|[\r\n]|(?:and|but|please)\b)|[.,;]\s)"
_KEY_NAME = r"(?:token|secret|(?:api|access|secret|private|license|account|auth|app)[ _-]?key)"
_CODE_NAME = (
    r"\b(?:t?otp|2fa|mfa|one[- ]time (?:code|password|pin)|passcode|(?:verification|security|login"
    r"|confirmation|auth\w{0,10}|sms|access|recovery|backup|reset|activation|sign[- ]in) code)\b"
)
_PIN_IS = rf"\bpin\b(?:\s(?:number|code))?(?:{_FOR_WHAT}\s(?:is|was|to|as|from))?[\s:=#-]{{1,4}}"
_FEW_WORDS = r"(?:[\s:=,#-]{1,4}(?!error|port)[a-z']{1,12}\b){0,5}?[\s:=,#\"'(-]{1,4}"
_CODE = (
    rf"(?P<it>\d{{3,4}}[ -]\d{{3,4}}|\d{{4,8}}"
    rf"|(?-i:(?=[A-Z-]{{0,8}}\d)[A-Z\d-]{{6,14}})){_NUMBER_ENDS}"
)
_KEY = r"(?P<it>[\w+/~-][\w+/~.%-]{6,}[\w+/-]={0,2})(?![\w(\[])"

_TOKENS = ("EXAMPLE0token0000", "EXAMPLE0token0001")
_PASSWORDS = ("Examp1e-0nly", "Examp1e-T00")
_PHONES = ("202-555-0167", "202-555-0168")
_CARDS = ("4000 0000 0000 0002", "4000 0000 0000 0010")

RULES = (
    *_rules(
        "token",
        "private key",
        _TOKENS,
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----\s*+(?P<it>(?:\s*+(?!-----)\S)++)",
    ),
    *_rules(
        "credentials",
        "://",
        ("name:Examp1e-0nly",),
        r"://(?P<it>[^\s/:]{0,128}:[^\s/]{1,512}|[\w-]{20,512})@(?=[\w\[])",
    ),
    *_rules(
        "token",
        r"[\w-]{12}",
        _TOKENS,
        r"(?<![\w-])(?-i:(?P<it>(?:xox[a-z]|xapp|glpat|glrt|gldt|pypi-Ag\w*+)-[\w-]{8,}+"
        r"|(?:gh[pousr]|github_pat|[sr]k_live|[sr]k_test|whsec|shpat)_\w{10,}+"
        r"|(?:hf|npm)_[A-Za-z\d]{30,}+|sk-(?=[\w-]{0,40}[\dA-Z])[\w-]{16,}+|A[KS]IA[A-Z\d]{16}"
        r"|AIza[\w-]{30,}+|(?:eyJ[\w-]{8,}+|SG|ya29)(?:\.[\w-]{8,}+){1,4}|\d{8,10}:AA[\w-]{30,}+))",
    ),
    *_rules(
        "token",
        "hooks",
        _TOKENS,
        r"(?:hooks\.slack\.com/[a-z]{1,12}|discord(?:app)?\.com/api/webhooks)/(?P<it>[\w/-]{8,}+)",
    ),
    *_rules(
        "token",
        "token|secret|key|bearer|basic|sig|session|code=",
        _TOKENS,
        (rf"(?:\bbearer|authorization:\s?(?:basic|token))\s{_KEY}", checks.is_key),
        (rf"{_KEY_NAME}(?:{_ASSIGNED}|{_FOR_WHAT}\s{_IS}:?\s|\s){_QUOTE}?{_KEY}", checks.is_key),
        (rf"[?&](?:key|code|sig|(?:x-amz-)?signature|session_?id)={_KEY}", checks.is_key),
    ),
    *_rules(
        "password",
        _PASSWORD_HINT,
        _PASSWORDS,
        (
            rf"(?:{PASSWORD}(?:{_ASSIGNED}|\s(?:to\s)?)|{_PASSWORD_IS}){_QUOTED_VALUE}",
            checks.is_password,
        ),
        (rf"[?&;](?:{PASSWORD}|pass)=(?P<it>[^\s&;#]{{1,128}})", bool),
        (rf"(?:{_PASSWORD_IS}|(?:{PASSWORD}|_pass)=|--password\s){_VALUE}", checks.is_password),
        (rf"{PASSWORD}{_FOR_WHAT}{_ASSIGNED}{_VALUE}{_CLAUSE_ENDS}", checks.is_password),
        (
            rf"\b(?:(?:re)?set|changed?|updated?)\s(?:\w{{1,20}}\s){{0,3}}{PASSWORD}\sto\s"
            rf"{_VALUE}{_CLAUSE_ENDS}",
            checks.is_password,
        ),
        (
            rf"(?:{PASSWORD}(?:{_ASSIGNED}\s{{0,4}}|\s(?:(?:to|as|from|-)\s)?)"
            rf"|(?<![a-z])pass(?:{_ASSIGNED}|\s{_IS}\s)){_VALUE}",
            checks.is_unlike_a_word,
        ),
        (
            rf"(?<!\S){_VALUE}\s(?:is|was|as)\s(?:my|the)\s(?:\w{{1,20}}\s)?{PASSWORD}",
            checks.is_unlike_a_word,
        ),
    ),
    *_rules(
        "email",
        "@|%40",
        ("name@example.com", "other@example.org", "third@example.net"),
        r"(?<![\w+%-])(?!git@)(?P<it>[\w+%-][\w.+%'-]{0,127}(?:@|%40)(?!\dx\.)"
        r"(?:[\w-]{1,63}\.){1,8}(?!service\b)[^\W\d_]{2,24})",
    ),
    *_rules(
        "password",
        _PASSWORD_HINT,
        _PASSWORDS,
        (
            r"(?<![^\s(\"'`/])(?P<it>[\w!@#$%^&*+-]{6,64})(?=[.,;:?)\"'`]{0,3}(?!\S))",
            checks.is_strong_password,
        ),
    ),
    *_rules(
        "mention",
        "@",
        ("@user",),
        r"(?P<it><@[UW][A-Z\d]{2,20}(?:\|[^<>\r\n]{0,80})?>)",
        (
            r"(?<![\w@/.\\-])(?P<it>@[^\W\d_](?:[.-]?\w){0,80}+)(?![(/=])",
            checks.is_person,
        ),
    ),
    *_rules(
        "account",
        r"[a-z]{2}\d\d",
        ("GB00 TEST 0000 0000 0000 00", "GB00 TEST 0000 0000 0000 01"),
        (
            rf"\b(?P<it>[a-z]{{2}}\d\d(?:[a-z\d]{{11,30}}|{_GAP}[a-z\d]{{4}}"
            rf"(?:{_GAP}(?=[a-z]{{0,3}}\d)[a-z\d]{{4}}){{1,6}}(?:{_GAP}\d[a-z\d]{{0,2}})?))\b",
            checks.is_iban,
        ),
    ),
    *_rules(
        "card",
        r"\d{4}",
        _CARDS,
        (
            rf"{_NUMBER_STARTS}(?P<it>[1-9]\d{{3}}(?:(?:{_GAP}|\.)\d{{4}}){{3}}"
            rf"|3\d{{3}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}|[2-6]\d{{12,18}})(?!\w|[.-]\d)",
            checks.is_card,
        ),
        (
            rf"\bcard{_LEADS_TO}(?P<it>\d(?:{_GAP}?\d){{7,18}}){_NUMBER_ENDS}",
            checks.has_digits(8, 19),
        ),
    ),
    *_rules(
        "code",
        r"\d",
        ("000000", "000001"),
        rf"{_PIN_IS}(?P<it>\d{{6,8}}){_NUMBER_ENDS}",
        rf"{_CODE_NAME}{_FEW_WORDS}(?!20[23]\d\b){_CODE}",
        rf"{_NUMBER_STARTS}(?P<it>\d{{4,8}})\s(?:is|was|as)\s(?:my|your|the)\s(?:\w{{1,20}}\s)?"
        rf"(?:{_CODE_NAME}|pin\b|code\b)",
        rf"(?:\b(?:the|my|your|this|sent|got|entered|received|with|digit)\s|^|[.,]\s)code"
        rf"(?:{_FEW_WORDS}|:)(?P<it>\d{{3}}[ -]?\d{{3}}){_NUMBER_ENDS}",
    ),
    *_rules(
        "code",
        r"\d{3}",
        ("0000", "0001"),
        rf"{_PIN_IS}(?P<it>\d{{4,5}}){_NUMBER_ENDS}",
    ),
    *_rules(
        "card",
        r"\d{4}",
        ("0000", "0001"),
        r"\b(?:card|account|visa|mastercard|amex)\s(?:that\s|number\s)?end(?:ing|s)\s"
        r"(?:in\s|with\s)?(?P<it>\d{4})\b",
    ),
    *_rules(
        "code",
        r"\d{3}",
        ("000",),
        rf"\b(?:cv[vc]2?|security code){_LEADS_TO}(?P<it>\d{{3,4}})\b",
    ),
    *_rules(
        "account",
        r"\d\d",
        ("00000000", "00000001"),
        (
            r"\b(?:account|acct?|a/c|routing|sort code|iban|ssn|social security|passport|aadhaa?r"
            rf"|konto(?:nummer)?|(?:customer|member|policy) (?:number|no|id)){_LEADS_TO}"
            rf"(?P<it>[a-z]{{0,3}}\d(?:{_GAP}?\d){{5,24}}){_NUMBER_ENDS}",
            checks.has_digits(6, 25),
        ),
    ),
    *_rules(
        "account",
        r"\d-\d\d-\d",
        ("000-00-0000",),
        rf"{_NUMBER_STARTS}(?P<it>\d{{3}}-\d\d-\d{{4}}){_NUMBER_ENDS}",
    ),
    *_rules(
        "phone",
        r"\d\d",
        _PHONES,
        (
            rf"(?<![\w+])(?P<it>\(?\+[1-9](?:(?:{_GAP}|[.()/]){{0,2}}\d){{7,14}})(?!\w)",
            lambda match: match["it"].count(".") != 1,
        ),
        rf"{_NUMBER_STARTS}(?P<it>(?:1(?:{_GAP}|\.)?)?(?:\(\d{{3}}\){_GAP}?|\d{{3}}(?:{_GAP}|\.))"
        rf"\d{{3}}(?:{_GAP}|\.)\d{{4}}){_NUMBER_ENDS}",
        (
            rf"{_NUMBER_STARTS}(?P<it>(?:\(0\)|\(?00?)[1-9]\d{{0,4}}\)?(?:(?:{_GAP}|[./])?\d\d\d?){{2,6}})"
            rf"{_NUMBER_ENDS}",
            lambda match: checks.has_digits(10, 15)(match) and checks.is_unlabelled_phone(match),
        ),
        (
            r"\b(?:(?:tele|cell)?phone|tel|mobile|cell|fax|whatsapp|call|text|ring|dial|reach"
            rf"|contact|(?:my|new|his|her) number|телефон){_LEADS_TO}"
            rf"(?P<it>\(?\d(?:(?:{_GAP}|[()]){{0,2}}\d){{6,14}}){_NUMBER_ENDS}",
            checks.has_digits(7, 15),
        ),
        (
            rf"{_NUMBER_STARTS}(?<!=)(?P<it>1?[2-9]\d{{9}}|[6-9]\d{{4}} \d{{5}}"
            rf"|[78]{_GAP}?\(?\d{{3}}\)?{_GAP}\d{{3}}{_GAP}\d\d{_GAP}\d\d){_NUMBER_ENDS}",
            checks.is_unlabelled_phone,
        ),
    ),
    *_rules(
        "token",
        r"[\w+/-]{24}",
        _TOKENS,
        (r"(?<![\w+-])(?P<it>[a-z\d+_-]{24,}+={0,2})", checks.is_random),
    ),
)
"""Where two overlap, the earlier one holds."""
