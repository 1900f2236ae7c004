"""Rules for cards, bank accounts, national ids, birth dates and IP addresses."""

import ipaddress
import re
from importlib import import_module

from labeling.masking import stand_ins
from labeling.masking.rules.rule import (
    GAP,
    NUMBER_ENDS,
    NUMBER_STARTS,
    SIGN,
    Check,
    both,
    compiled,
    cue,
    digits_of,
    few_words,
    has_digits,
    is_no_reference,
    rules,
)
from labeling.masking.stand_ins import one_of, same_shape

_CARD = cue(
    r"cards?|cc|visa|mastercard|amex|maestro|\w{0,8}karte\w{0,8}|tarjeta|cart[ãa]o"
    r"|cart[ae]|kart\w{0,4}"
    r"|карт\w{1,2}",
    "卡|カード|카드|บัตร|بطاق|कार्ड",
)
_MENTIONS_A_CARD = compiled(_CARD)
_ACCOUNT = cue(
    r"accounts?|acct?|a/c|routing|aba|sort ?code|iban|bsb|transit|clabe|checking|savings|blz"
    r"|bankleitzahl|\w{0,5}konto\w{0,8}|cuenta|conta|agência|compte|rib|conto"
    r"|rekening\w{0,8}|сч[её]т\w?"
    r"|(?:customer|member(?:ship)?|policy|patient) (?:number|no|id)|kundennummer",
    "账号|帐号|账户|帳號|口座|계좌|บัญชี|حساب|खाता",
)
_ID = cue(
    r"ssn|social(?: security| insurance)?|(?:my|her|his) sin|sin (?:number|no)|(?-i:SIN"
    r"|NI|TIN|EIN|PAN)"
    r"|passport|aadhaa?r|adhar|(?:my|her|his) pan|pan (?:card|number|no)|nino|ni (?:number|no)|nhs"
    r"|national (?:insurance|id\w{0,12})|(?:driver'?s?|driving) licen[sc]e|licen[sc]e "
    r"(?:number|no)|dl"
    r"|tax(?:payer)? (?:id|number|file)|itin|tfn|utr|pps\w?|medicare|id (?:card|number)"
    r"|identity (?:card|number)"
    r"|(?:voter|emirates|state|personal) id|nric|cnic|steuer-?(?:id\w{0,22}|nummer)"
    r"|\w{0,12}versicher\w{0,8}nummer"
    r"|\w{0,8}ausweis\w{0,8}|reisepass\w{0,8}|passnummer|führerschein\w{0,8}|ahv|dni|nie"
    r"(?=\s(?:es\s)?[xyz])|nif"
    r"|curp|rfc(?=\s(?:es\s)?[a-z]{4}\d)|rut|cuit|c[ée]dula|pasaporte|seguridad social"
    r"|cpf|rg|cnh|passaporte"
    r"|sécurité sociale|sécu|passeport|codice fiscale|bsn|pesel|personnummer|cpr|kimlik|nik|ktp"
    r"|паспорт\w?|снилс|инн",
    "身份证|身分證|护照|護照|マイナンバー|免許|パスポート|주민(?:등록)? ?번호|여권"
    "|บัตรประชาชน|الهوية|هويتي|جواز|आधार",
)
_ID_PART = r"(?:[a-z]{0,6}\d[a-z\d]{0,19})"
_ID_VALUE = (
    rf"(?<![\w$€£])(?P<it>(?:(?-i:[A-Z]{{1,2}})[ -]|[a-z]{{2}} (?=\d\d \d\d \d\d ))?{_ID_PART}"
    rf"(?:[ ./-](?:{_ID_PART}|(?-i:[A-Z])\b|(?<=\d\d \d\d )[a-d]\b)){{0,6}}){NUMBER_ENDS}"
)

_BORN = cue(
    r"d\.?o\.?b|born|birth ?da(?:te|y)|date of birth|b-?day|geburts(?:datum|tag)|geboren"
    r"|geb|nac[ií]"
    r"|nacid[oa]|nacimiento|cumpleaños|nasci(?:mento|d[oa])?|naissance|née? le|nat[oa] il|nascita"
    r"|geboortedatum|urodzenia|doğum|рождения|родил(?:ся|ась)",
    "生日|出生|生于|生年月日|誕生日|생년월일|생일|เกิด|ميلاد|जन्म",
)
_MONTH = (
    r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|ene|abr|ago|set|dic|f[eé]v|out"
    r"|avr|jui|ao[uû]|déc|gen|mag|giu|lug|ott|mei|янв|фев|мар|апр|ма[йя]|ию[нл]|авг|сен"
    r"|окт|ноя|дек)"
    r"[^\W\d_]{0,7}\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:,?[ -](?:del? |of )?(?:19|20|')?\d\d)"
_DATE = (
    r"(?<!\w)(?P<it>\d{1,4}[./ -]\d\d?[./ -]\d{1,4}|\d{8}|\d{6}|\d\d?/\d\d?(?!/)"
    rf"|{_DAY}[ -]?(?:of |de )?{_MONTH}{_YEAR}?|{_MONTH} (?:the )?{_DAY}{_YEAR}?"
    r"|\d{2,4}[年년] ?\d\d?[月월] ?\d\d?[日号일]?)(?!\w)"
)

_OWN_NETWORKS = tuple(
    map(ipaddress.ip_network, ("0.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"))
)
_RESOLVERS = {"8.8.8.8", "8.8.4.4", "1.1.1.1", "1.0.0.1", "9.9.9.9"}


def _is_valid(*formats: str) -> Check:
    """By python-stdnum, which is loaded only when a text has a number of the right shape."""
    return lambda match: (
        any(import_module(f"stdnum.{name}").is_valid(match["it"]) for name in formats)
        and is_no_reference(match)
    )


def _iban(match: re.Match[str]) -> tuple[int, int] | None:
    """Its country says where it ends."""
    from stdnum import iban, numdb

    places = [match.start("it") + sign.end() for sign in re.finditer(r"\w", match["it"])]
    compact = re.sub(r"\W", "", match["it"]).upper()
    layout = numdb.get("iban").info(compact[:2])[0][1].get("bban", "")
    length = 4 + sum(map(int, re.findall(r"\d+", layout)))
    if layout and length <= len(places):
        number, end = compact[:length], places[length - 1]
        ends_there = not match.string[end : end + 1].isalnum()
        # One typed with a slip is still someone's account; a checksum in hex is not.
        is_like = ends_there and len(digits_of(number)) >= max(10, length - 8)
        if is_like or iban.is_valid(number, check_country=False):
            return match.start("it"), end
    slipped = re.match(rf"[A-Z]{{2}}\d\d{GAP}?[A-Z\d]{{4}}(?:{GAP}?\d){{8,24}}\b", match["it"])
    return (match.start("it"), match.start("it") + slipped.end()) if layout and slipped else None


def _card(match: re.Match[str]) -> tuple[int, int] | None:
    """The groups in a run of digits that make a card number, if any do."""
    from stdnum import luhn

    groups = list(re.finditer(r"\d+", match["it"]))
    says_card = bool(_MENTIONS_A_CARD.search(match.string))
    found = []
    for first in range(len(groups)):
        for last in range(first, min(first + 5, len(groups))):
            parts = [group[0] for group in groups[first : last + 1]]
            number, sizes = "".join(parts), [len(part) for part in parts]
            is_grouped = sizes[0] == 4 and min(sizes[:-1], default=0) >= 4 and max(sizes) <= 6
            if not 13 - says_card <= len(number) <= 19 or re.fullmatch(r"((19|20)\d\d)+", number):
                continue
            is_valid = luhn.is_valid(number) and (says_card or number[0] in "23456")
            # Sixteen digits with a slip in them are still most of a card.
            is_like = is_valid or (len(number) == 16 and number[0] != "0")
            is_whole = len(groups) == 1 or (len(parts) == 1 and is_valid)
            is_sure = is_valid and sizes == [4, 4, 4, 4]
            if is_sure or (is_like and (is_grouped or is_whole) and is_no_reference(match)):
                found.append((is_valid, len(number) == 16, -first, len(number), last))
    if not found:
        return None
    *_, minus_first, _, last = max(found)
    return match.start("it") + groups[-minus_first].start(), match.start("it") + groups[last].end()


def _is_public_address(match: re.Match[str]) -> bool:
    try:
        address = ipaddress.ip_address(match["it"])
    except ValueError:
        return False
    if address.is_loopback or address.is_link_local or address.is_multicast:
        return False
    if address.version == 6:
        return len(re.findall(r"\w+", match["it"])) >= 3 and match["it"][:2].lower() != "fd"
    before = match.string[max(0, match.start() - 24) : match.start()].lower()
    is_version = max(address.packed) < 32 or re.search(
        r"(?:version|firmware|build|==)\D{0,5}$", before
    )
    return not (
        any(address in network for network in _OWN_NETWORKS)
        or address.packed[0] == 255
        or match["it"] in _RESOLVERS
        or (is_version and not re.search(r"\bip\b", before))
    )


BIRTH_DATES = rules(
    "birth_date",
    r"\d",
    stand_ins.birth_date,
    rf"{_BORN}(?!\s(?:party|cake|gift|present|dinner|card|sale|discount|offer|voucher|coupon))"
    rf"{few_words(5)}{_DATE}",
    rf"{_BORN}[^\r\n]{{0,40}}?\s(?:should be|instead of|not|to)\s{_DATE}",
    rf"{_DATE}(?:\s(?:is|as)\smy\s{_BORN}|\sgeboren|[{SIGN}]?(?:出生|生まれ|생\b))",
)

IP_ADDRESSES = (
    *rules(
        "ip",
        r"\d\.\d",
        one_of("192.0.2.1", "192.0.2.2"),
        (r"(?<![\w.-])(?<![a-z]/)(?P<it>\d{1,3}(?:\.\d{1,3}){3})(?!\w|\.\d)", _is_public_address),
    ),
    *rules(
        "ip",
        r":\w{0,4}:",
        one_of("2001:db8::1", "2001:db8::2"),
        (r"(?<![\w:])(?P<it>[\da-f]{1,4}(?::[\da-f]{0,4}){2,7})(?![\w:])", _is_public_address),
    ),
)

IBANS = rules(
    "account",
    r"[a-z]{2} ?\d\d",
    one_of("GB00 TEST 0000 0000 0000 00", "GB00 TEST 0000 0000 0000 01"),
    (rf"\b(?=(?P<it>[a-z]{{2}} ?\d\d(?:{GAP}?[a-z\d]){{11,32}}))", _iban),
)

NATIONAL_IDS = rules(
    "national_id",
    r"\d\d",
    same_shape,
    (rf"{_ID}{few_words(3)}{_ID_VALUE}", has_digits(6, 20)),
    (rf"{_ID}{few_words(3)}(?<!\w)(?P<it>(?=[a-z]{{0,6}}\d)[a-z\d]{{8,18}})\b", has_digits(3, 18)),
    (rf"{_ID_VALUE}\sis\smy\s{_ID}", has_digits(6, 20)),
    (
        rf"\b(?:ssn|social)\b{few_words(4)}(?<!\w)(?P<it>\d{{4}}){NUMBER_ENDS}",
        lambda match: re.search("last|end", match.string),
    ),
    *(
        (rf"{NUMBER_STARTS}(?P<it>{shape}){NUMBER_ENDS}", check)
        for shape, check in (
            (r"\d{3}-\d\d-\d{4}|\d{3}\.\d{3}\.\d{3}-\d\d", is_no_reference),
            (r"[a-z]{2} ?\d\d ?\d\d ?\d\d ?[a-d]", is_no_reference),
            (r"[xyz\d]-?\d{7}-?[a-z]", _is_valid("es.dni", "es.nie")),
            (r"\d{17}[\dx]", _is_valid("cn.ric")),
            (r"[a-z]{5}\d{4}[a-z]", _is_valid("in_.pan")),
            (r"(?<!\d )\d{4} \d{4} \d{4}(?! \d)", _is_valid("in_.aadhaar")),
            (r"[a-z]{4,6}\d\d[a-z\d]{8,12}", _is_valid("it.codicefiscale", "mx.curp")),
            (r"\d{6,8}-\d{3,6}[\da-z]", _is_valid("kr.rrn", "se.personnummer", "fi.hetu")),
            (r"[12](?: ?\d){14}", _is_valid("fr.nir")),
            (r"756(?:\.?\d){10}", _is_valid("ch.ssn")),
            (r"\d\d?\.\d{3}\.\d{3}-[\dk]", _is_valid("cl.rut")),
            (r"\d-\d{4}-\d{5}-\d\d-\d", _is_valid("th.pin")),
        )
    ),
)

CARDS = (
    *rules(
        "card",
        r"\d\d",
        one_of("4000 0000 0000 0002", "4000 0000 0000 0010"),
        (
            rf"(?<![\w$€£₹+/])(?<!\d\.)(?P<it>\d{{1,19}}+(?:(?:{GAP}"
            rf"|\.)\d{{1,19}}+){{0,12}})(?!\w)",
            _card,
        ),
        (
            rf"{_CARD}{few_words(2)}{NUMBER_STARTS}(?P<it>\d(?:{GAP}?\d){{7,18}}){NUMBER_ENDS}",
            both(has_digits(8, 19), is_no_reference),
        ),
    ),
    *rules(
        "card",
        r"\d{4}",
        one_of("0000", "0001"),
        r"(?:\b(?:card|account|visa|mastercard|amex)\s(?:that\s|number\s)?end(?:ing|s)\s"
        r"(?:in\s|with\s)?|\blast (?:4|four)(?: digits)?(?: of my card)?(?: are| is|:)?\s|尾号)"
        r"(?P<it>\d{4})\b",
    ),
)

PAYMENT_ADDRESSES = rules(
    "account",
    "@",
    one_of("name@upi", "other@upi"),
    r"(?<![\w.-])(?P<it>[\w.-]{2,64}@(?:ok(?:hdfcbank|sbi|icici|axis)|ybl|ibl|axl|apl|paytm|upi))"
    r"(?![\w-]|\.\w)",
)

ACCOUNTS = rules(
    "account",
    r"\d\d",
    same_shape,
    (
        rf"{_ACCOUNT}{few_words(3)}(?<![\w$€£₹+])(?P<it>[a-z]{{0,3}}\d"
        rf"(?:{GAP}?\d){{5,24}}){NUMBER_ENDS}",
        both(has_digits(6, 25), is_no_reference),
    ),
    rf"{NUMBER_STARTS}(?P<it>\d{{6,20}})\sis\smy\s(?:bank\s)?{_ACCOUNT}",
    r"\b\d\d-\d\d-\d\d[\s,/]{1,3}(?P<it>\d{8})\b",
    r"\b(?P<it>\d\d-\d\d-\d\d)[\s,/]{1,3}\d{8}\b",
)
