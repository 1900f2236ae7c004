"""Rules for passwords, keys and one-time codes, in prose and in pasted commands."""

import re

from labeling.masking.rules import passwords
from labeling.masking.rules.passwords import PASSWORD, is_key, is_password, is_unlike_a_word
from labeling.masking.rules.rule import (
    NUMBER_ENDS,
    NUMBER_STARTS,
    SIGN,
    SPACE,
    cue,
    few_words,
    is_no_reference,
    rules,
)
from labeling.masking.stand_ins import one_of, same_shape

_QUOTE = "[\"'`“”‘’]"
_ASSIGNED = rf"{_QUOTE}?{SPACE}{{0,3}}(?:=>|:=|[:=]){SPACE}{{0,3}}"
_IS = r"(?:is|was|c'est|ist|war|lautet|es|era|est|é|è|eh|är|adalah|là|это|هي|هو)"
_FOR_WHAT = (
    r"(?:\s(?:for|of|on|to|at|in|i|that|you|they|für|de|del|do|da|du|para|от)"
    r"(?:\s[\w@.'-]{1,40}){1,4}?|\s(?:actual|atual|actuel|nueva|temporal))?"
)
_VALUE = rf"(?!{_QUOTE})(?P<it>[^\s{SIGN}]{{0,127}}[^\s.,;:?)\"'`”’{SIGN}])"
_QUOTED_VALUE = rf"{_QUOTE}(?P<it>[^\"'`“”‘’\r\n]{{1,128}}){_QUOTE}"
_ARGUMENT = (
    rf"{_QUOTE}?(?P<it>(?<=[\"'])[^\"'\r\n]{{1,128}}|[^\s\"'`{SIGN}-][^\s\"'`{SIGN}]{{0,127}})"
)
_SAME_COMMAND = r"\b[^\r\n|;]{0,120}?\s"
_PASSWORD_IS = (
    rf"{PASSWORD}(?:'s|{_FOR_WHAT}\s(?:{_IS}|should be))"
    r"(?:\s(?:now|still|just|set to|(?:re)?set as|changed to))?:?\s{1,3}"
)
_AS_MY_PASSWORD = rf"(?:(?:is|was|as)\s(?:my|the)\s(?:\w{{1,20}}\s)?|as\s){PASSWORD}"
_CLAUSE_ENDS = rf"(?=[.,;?)]{{0,3}}{SPACE}{{0,3}}(?:$|[\r\n]|(?:and|but|please)\b)|[.,;]\s)"
_KEY_NAME = (
    r"(?:token|secret|(?:api|access|secret|private|licen[sc]e|account|auth|app|product|activation"
    r"|recovery|encryption|signing|master|subscription|client|ssh|bitlocker)[ _-]?key"
    r"|[_-]key(?:_base)?"
    r"|(?:my|the|this) key|(?:session|sess)[ _-]?id|schlüssel|chave|clé|токен|ключ"
    r"|令牌|密钥|トークン|キー|토큰)"
)
_KEY = r"(?P<it>[\w+/~-][\w+/~.%-]{6,}[\w+/-]={0,2})(?![\w(\[])"
_CODE_NAME = cue(
    r"t?otp|2fa|mfa|one[- ]time (?:code|password|pin)|passcode|(?:verification|security|login"
    r"|confirmation|auth\w{0,10}|sms|access|recovery|backup|reset|activation|sign[- ]in|door|alarm"
    r"|gate|unlock|entry|lock|secret|digit) codes?|m?tan|(?:bestätigungs|sicherheits"
    r"|einmal|sms-)code"
    r"|c[óo]digo (?:de \w{4,14}|sms)|code (?:de \w{4,14}|secret|sms)|codice (?:di \w{4,14}|otp)"
    r"|код (?:подтверждения|из смс)",
    "验证码|驗證碼|動態密碼|認証コード|確認コード|인증 ?번호|인증 ?코드|رمز التحقق|ओटीपी",
)
_PIN = cue(
    r"(?<!postal )(?<!area )m?pin(?!\s?code\W{1,4}(?:is\s)?[1-8]\d{5})|puk|geheimzahl|nip|пин",
    "暗証番号|الرقم السري|पिन",
)
_PIN_IS = (
    rf"{_PIN}(?:'s|[\s-](?:number|code|nummer|код))?(?:{_FOR_WHAT}\s(?:{_IS}|to|as|from))?"
    rf"[\s:=#(\"'{SIGN}-]{{0,4}}"
)
_CODE = (
    r"(?<![\w$€£])(?P<it>\d{3,4}[ -]\d{3,4}|\d{4,8}|\d(?: \d){3,7}"
    rf"|(?-i:(?=[A-Z-]{{0,8}}\d)[A-Z\d-]{{6,14}})|(?=[a-z-]{{0,8}}\d)[a-z\d]{{4,5}}-[a-z\d]{{4,5}})"
    rf"{NUMBER_ENDS}"
)
_DIGIT_WORD = r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)\b"

_PASSWORD_HINT = f"cred|_pas|pass|answer|{PASSWORD}"
_TOKENS = one_of("EXAMPLE0token0000", "EXAMPLE0token0001")
_PASSWORDS = one_of("Examp1e-0nly", "Examp1e-T00")


def _is_literal(match: re.Match[str]) -> bool:
    return not re.match(r"\$[A-Z_{(]|[<{%]|\*+$", match["it"])


def _has_letters_and_more(match: re.Match[str]) -> bool:
    """Further from its cue, a bare number is more likely a year or a length."""
    return bool(re.search("[a-zA-Z]{3}", match["it"])) and is_unlike_a_word(match)


LABELLED = (
    *rules(
        "token",
        "private key",
        _TOKENS,
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----\s*+(?P<it>(?:\s*+(?!-----)\S)++)",
    ),
    *rules(
        "credentials",
        "://|%3a%2f",
        one_of("name:Examp1e-0nly"),
        r"://(?P<it>[^\s/:]{0,128}:(?!\d{1,5}[/?#])\S{1,512}|[\w-]{20,512})@(?=[\w\[])",
        r"%3a%2f%2f(?P<it>[\w.-]{0,128}%3a(?!\d{1,5}%2f)[^\s&]{1,256})%40(?=\w)",
    ),
    *rules(
        "token",
        r"[\w-]{12}",
        _TOKENS,
        r"(?<![\w-])(?-i:(?P<it>(?:xox[a-z]|xapp|glpat|glrt|gldt|pypi-Ag\w*+)-[\w-]{8,}+"
        r"|(?:gh[pousr]|github_pat|[sr]k_live|[sr]k_test|whsec|shpat)_\w{10,}+"
        r"|hv[sbr]\.[\w-]{20,}+|(?:hf|npm)_[A-Za-z\d]{30,}+|sk-(?=[\w-]{0,40}[\dA-Z])[\w-]{16,}+|A[KS]IA[A-Z\d]{16}"
        r"|AIza[\w-]{30,}+|(?:eyJ[\w-]{8,}+|SG|ya29)(?:\.[\w-]{8,}+){1,4}|\d{8,10}:AA[\w-]{30,}+))",
    ),
    *rules(
        "token",
        "hooks",
        _TOKENS,
        r"(?:hooks\.slack\.com/[a-z]{1,12}|discord(?:app)?\.com/api/webhooks)/(?P<it>[\w/-]{8,}+)",
    ),
    *rules(
        "token",
        "%(?:25)?3d",
        _TOKENS,
        r"(?:token|secret|key|password|pwd|sig|signature|session_?id|code)%(?:25)?3d"
        r"(?P<it>(?:(?!%(?:25)?2[36])[\w%.~+-]){6,512}+)",
    ),
    *rules(
        "token",
        f"key|bearer|auth|sig|sess|sid=|code=|cookie|reset|{_KEY_NAME}",
        _TOKENS,
        (rf"(?:\bbearer|authorization{_QUOTE}?:\s?{_QUOTE}?(?:[a-z]{{3,8}}\s)?)\s?{_KEY}", is_key),
        r"authorization:\s?basic\s(?P<it>[a-z\d+/]{8,}+={0,2})",
        (
            rf"{_KEY_NAME}(?:{_ASSIGNED}|>|{_FOR_WHAT}\s{_IS}:?\s|\s|[{SIGN}]{{1,3}}[\s:]?)"
            rf"{_QUOTE}?{_KEY}",
            is_key,
        ),
        (rf"[?&#](?:key|code|auth|sig|(?:x-amz-)?signature)={_KEY}", is_key),
        (rf"(?:sess(?:ion)?|(?<![a-z])sid|auth|jwt)={_KEY}", is_key),
        (rf"cookie(?::|\s)\s?{_QUOTE}?[\w.-]{{1,40}}={_KEY}", is_key),
        (r"/(?:reset|reset[_-]password|password[_-]reset)/(?P<it>[\w-]{12,}+)", is_key),
    ),
    *rules(
        "password",
        r"\s-|identified|securestring|net use|sqlplus|[ei][xm]pdp|\|\s?(?:sudo|docker|chpasswd)",
        _PASSWORDS,
        *(
            (pattern, _is_literal)
            for pattern in (
                rf"\b(?:curl|wget|https?){_SAME_COMMAND}(?:-u\s?|-a\s|--(?:proxy-)?user[\s=])"
                rf"{_QUOTE}?[\w.@\\-]{{0,64}}:(?P<it>[^\s\"'`{SIGN}]{{1,128}})",
                rf"\b(?:mysql\w{{0,8}}|mariadb|7z){_SAME_COMMAND}(?-i:-p){_ARGUMENT}",
                rf"\b(?:sshpass|(?:docker|podman|az|oc|helm registry) login|mongo\w{{0,8}})"
                rf"{_SAME_COMMAND}-p\s?{_ARGUMENT}",
                rf"\bredis-cli{_SAME_COMMAND}-a\s{_ARGUMENT}",
                rf"\b(?:sqlcmd|(?:un)?zip|mosquitto_\w{{3}}){_SAME_COMMAND}(?-i:-P)\s?{_ARGUMENT}",
                rf"\bldap\w{{1,8}}{_SAME_COMMAND}(?-i:-w)\s{_ARGUMENT}",
                rf"\b(?:smbclient|rpcclient){_SAME_COMMAND}-U\s?[\w.\\/-]{{1,64}}%{_ARGUMENT}",
                rf"\s-(?:src|dest)?(?:store|key)pass\s{_ARGUMENT}",
                rf"\bhtpasswd\s-[a-z]{{0,4}}b[a-z]{{0,4}}\s(?:[^\s|]{{1,128}}\s)?[\w.@-]{{1,64}}\s"
                rf"(?=\S{{0,64}}\d){_ARGUMENT}",
                rf"\b(?:sqlplus|expdp|impdp)\s(?:-\w\s)?\w{{1,64}}/(?P<it>[^\s@{SIGN}]{{1,128}})",
                rf"\becho\s{_QUOTE}?[\w.-]{{1,64}}:(?P<it>[^\s\"'`|]{{1,128}}){_QUOTE}?\s?\|\s?"
                r"(?:sudo )?chpasswd",
                rf"\s-pass(?:in|out)?\spass:{_ARGUMENT}",
                rf"(?:\bidentified by|securestring)\s{_QUOTED_VALUE}",
                rf"\becho\s{_ARGUMENT}{_QUOTE}?\s?\|\s?(?:sudo -S|docker login)",
            )
        ),
        (rf"\bnet user\s\S{{1,64}}\s{_ARGUMENT}", is_unlike_a_word),
        (rf"\bnet use{_SAME_COMMAND}/u(?:ser)?:\S{{1,64}}\s{_ARGUMENT}", is_unlike_a_word),
    ),
    *rules(
        "password",
        "phrase|mnemonic|seed words",
        _PASSWORDS,
        r"(?:(?:seed|recovery|secret|backup) (?:phrase|words)|mnemonic)(?:\sis:?|:)\s"
        r"(?P<it>[a-z]{3,8}(?:,?\s[a-z]{3,8}\b){11}(?:(?:,?\s[a-z]{3,8}\b){12})?)",
    ),
    *rules(
        "password",
        _PASSWORD_HINT,
        _PASSWORDS,
        (rf"(?:{PASSWORD}(?:{_ASSIGNED}|\s(?:to\s)?)|{_PASSWORD_IS}){_QUOTED_VALUE}", is_password),
        (
            rf"{PASSWORD}(?:{_QUOTE}\svalue={_QUOTE}|>)(?P<it>[^<>\"\r\n]{{1,128}})[<\"]",
            _is_literal,
        ),
        rf"[?&;](?:{PASSWORD}|pass)=(?P<it>[^\s&;#]{{1,128}})",
        (
            rf"(?:{_PASSWORD_IS}|passphrase:\s)(?P<it>[a-z]{{2,14}}(?: [a-z\d]{{1,14}}){{2,7}})\b",
            passwords.passphrase,
        ),
        (rf"(?:{_PASSWORD_IS}|(?:{PASSWORD}|_pass)=|--pass(?:word)?\s){_VALUE}", is_password),
        (rf"{PASSWORD}{_FOR_WHAT}{_ASSIGNED}{_VALUE}{_CLAUSE_ENDS}", is_password),
        (rf"\b(?:user(?:name)?|login)\b[^\r\n]{{1,60}}?\bpass(?: is|:) {_VALUE}", is_password),
        (
            rf"\b(?:(?:re)?set|changed?|updated?)\s(?:\w{{1,20}}\s){{0,3}}{PASSWORD}\sto\s"
            rf"{_VALUE}{_CLAUSE_ENDS}",
            is_password,
        ),
        (
            rf"(?:{PASSWORD}(?:{_ASSIGNED}\s{{0,4}}|\s(?:(?:to|as|from|to be|-|—)\s)?"
            rf"|[{SIGN}]{{0,4}}[\s:]?)|(?<![a-z])pass(?:{_ASSIGNED}|\s(?:{_IS}\s)?"
            rf"(?=\S{{0,9}}[a-z])))"
            rf"{_VALUE}",
            is_unlike_a_word,
        ),
        (rf"{_PASSWORD_IS}(?:not|no longer)\s{_VALUE}", _has_letters_and_more),
        (
            rf"(?:{_PASSWORD_IS}|{PASSWORD}\sfrom\s)(?=\S{{0,64}}\d)\S{{4,64}}\s"
            rf"(?:to|or|(?:and |but )?now(?: it'?s| it is)?)\s{_QUOTE}?{_VALUE}",
            _has_letters_and_more,
        ),
        (rf"(?<!\S){_VALUE}\s{_AS_MY_PASSWORD}", is_unlike_a_word),
        (
            rf"(?<!\S){_VALUE}\s(?:and|or)\s\S{{4,64}}\s{_AS_MY_PASSWORD}",
            _has_letters_and_more,
        ),
        (
            r"(?:(?:security|secret) (?:answer|word)|answer to (?:my|the) (?:security"
            r"|secret) question)"
            rf"(?:\s{_IS}|:)\s{_QUOTE}?{_VALUE}",
            is_password,
        ),
    ),
)

LOOSE_PASSWORDS = (
    *rules(
        "password",
        "cred|log|user|sign",
        _PASSWORDS,
        (
            r"\b(?:cred(?:ential)?s|log ?in|user(?:name)?|(?:log(?:ged|ging)?|sign"
            r"(?:ed)?) in (?:with|as))"
            rf"(?:\s(?:are|is|details))?:?\s[\w.@-]{{2,64}}(?::|\s?/\s?)(?!\d{{1,5}}\b|/){_VALUE}",
            is_unlike_a_word,
        ),
    ),
    *rules(
        "password",
        r"\d",
        _PASSWORDS,
        (
            rf"(?<![^\s(\"'`/{SIGN}])(?P<it>[\w!@#$%^&*+-]{{6,64}})"
            rf"(?=[.,;:?)\"'`]{{0,3}}(?![^\s{SIGN}]))",
            passwords.is_strong_password,
        ),
    ),
)

CODES = (
    *rules(
        "code",
        r"\d",
        same_shape,
        rf"{_PIN_IS}(?P<it>\d{{4,8}}|\d(?:[ -]\d){{3,5}}){NUMBER_ENDS}",
        rf"{_PIN}\s(?:from|was)\s\d{{4,6}}\s(?:to|now)\s(?P<it>\d{{4,6}}){NUMBER_ENDS}",
        rf"\b(?:cv[vc]2?|csc|security code|prüfziffer){few_words(3)}(?P<it>\d{{3,4}})\b",
        # A card pasted whole: its number, its expiry and then its CVV.
        r"\d{4}[ -]?\d{4}[ -]?\d{3,4}[ |,]{1,3}(?:exp\w{0,7}:? )?[01]\d[/|](?:20)?\d\d[ |,]{1,3}"
        rf"(?P<it>\d{{3,4}}){NUMBER_ENDS}",
        rf"{_CODE_NAME}{few_words(5)}(?!20[23]\d\b){_CODE}",
        rf"{NUMBER_STARTS}(?P<it>\d{{3}} \d{{3}}|\d{{4,8}})\s(?:is|was|as|for)\s(?:my|your"
        rf"|the)\s(?:\w{{1,20}}\s)?"
        rf"(?:{_CODE_NAME}|pin\b|code\b)",
        r"(?:\b(?:the|my|your|this|a|sent|got|entered|received|with|der|den|el|o|le|il)\s|^|[.,]\s)"
        rf"(?:code|c[óo]digo|codice|код)\b(?!\s(?:postal|de error)){few_words(5)}"
        rf"(?<!\w)(?P<it>\d{{3}}[ -]?\d{{3}}){NUMBER_ENDS}",
        (
            rf"\b(?:the|my) code (?:is|was) (?P<it>\d{{4,8}}){NUMBER_ENDS}",
            lambda match: not re.search("(?i)error|fault|promo|discount|coupon|zip", match.string),
        ),
        (
            r"\b(?:texted|authenticator (?:app )?(?:shows|says|gave)|sms says)(?: me)?\s"
            rf"(?P<it>\d{{3}} ?\d{{3}}){NUMBER_ENDS}",
            is_no_reference,
        ),
    ),
    *rules(
        "code",
        "(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)[ ,-]",
        one_of("zero zero zero zero"),
        rf"(?:{_PIN_IS}|{_CODE_NAME}{few_words(2)})(?P<it>{_DIGIT_WORD}"
        rf"(?:[ ,-]{{1,2}}{_DIGIT_WORD}){{3,20}})",
        rf"\b(?P<it>{_DIGIT_WORD}(?:[ ,-]{{1,2}}{_DIGIT_WORD}){{6,20}})",
    ),
)

RANDOM_TOKENS = rules(
    "token",
    r"[\w+/-]{24}",
    _TOKENS,
    (r"(?<![\w+-])(?P<it>[a-z\d+_-]{24,}+={0,2})", passwords.is_random),
    r"(?<![\w-])(?-i:(?P<it>[A-Z\d]{5}(?:-[A-Z\d]{5}){4}))(?![\w-])",
)
