import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.errors import InputError
from labeling.examples import Entity, Example
from labeling.masking import Masker, Span, mask
from labeling.masking.known import Known
from labeling.masking.tagger import Tagger

# Made up, and put together here so that no secret scanner stops at this file.
BODY = "9fK2xQ7mZp4Lw8Rt1Vb6Nc3Yd5Hs0JgE7aUq"
KEY_LINE = "-----{} RSA PRIVATE KEY-----"

# The kind, a text, and the private part that stands at its {}.
PRIVATE = [
    ("email", "write to {}.", "first.last+tag@mail.corp.example"),
    ("email", "<mailto:{}>", "o'neil@corp.example"),
    ("email", "почта {}", "иван@пример.рф"),
    ("email", "https://app.example/?user={}&a=1", "first%40corp.example"),
    ("email", "reset the password for {}", "First1984@corp.example"),
    ("phone", "it is {} now", "+44 20 7946 0958"),
    ("phone", "{}", "+1 (415) 555-0132"),
    ("phone", "try {}, thanks", "(415) 555-0132"),
    ("phone", "try {}.", "415.555.0132"),
    ("phone", "try {}", "(0)20 7946 0958"),
    ("phone", "try {}", "07700 900123"),
    ("phone", "essayez {}", "06 39 98 12 34"),
    ("phone", "unter {}", "030/23125789"),
    ("phone", "звоните {}", "8 (495) 555-01-32"),
    ("phone", "call me on {}", "555-0132"),
    ("phone", "{} is mine", "9876501234"),
    ("phone", "try {}", "14155550132"),
    ("card", "charge {} again", "4111 1111 1111 1111"),
    ("card", "charge {} 12/29", "5555-5555-5555-4444"),
    ("card", "{}", "378282246310005"),
    ("card", "{}", "3782 822463 10005"),
    ("card", "with a slip: {}", "4111\xa01111\xa01111\xa01112"),
    ("card", "my card no. {}", "6011 0009 9013"),
    ("card", "use {}", "1234 5678 9012 3456"),
    ("card", "card#{}", "4111111111111111"),
    ("card", "the card ending in {}", "4242"),
    ("account", "pay {} from savings", "DE89 3704 0044 0532 0130 00"),
    ("account", "pay {} from savings", "BE68 5390 0754 7034"),
    ("account", "to {}", "gb82west12345698765432"),
    ("account", "to {}", "FR14 2004 1010 0505 0001 3M02 606"),
    ("account", "my account number is {}", "20905432"),
    ("account", "sort code {}", "20-41-12"),
    ("national_id", "it is {}", "078-05-1120"),
    ("password", "my password is {} and it fails", "swordfish"),
    ("password", "my password for the vpn is {}.", "Tr0ub4dor&3"),
    ("password", "the password was {}", "unicorn"),
    ("password", "the password is {}.", "butterfly"),
    ("password", "Password:\n{}", "hunter22"),
    ("password", "my pass is {}", "Summer24"),
    ("password", "Password: {}", "swordfish"),
    ("password", "my password is '{}'", "correct horse battery"),
    ("password", 'it has {{"password": "{}"}}', "s3cret!"),
    ("password", "set DB_PASSWORD={} first", "letmein"),
    ("password", "change my password to {}", "sunflower"),
    ("password", "user bob pw {} fails", "hunter2"),
    ("password", "{} is my password", "hunter2"),
    ("password", "I tried the password you sent, {}, twice", "Winter2026!"),
    ("password", "мой пароль {}", "qwerty123"),
    ("code", "my verification code is {}", "482913"),
    ("code", "the OTP I got was {}", "482 913"),
    ("code", "{} is my login code", "4829"),
    ("code", "the code {} is refused", "482913"),
    ("code", "code: {}", "482913"),
    ("code", "backup code {}", "7F3K-9QXA"),
    ("code", "change the pin on my card to {}", "9982"),
    ("code", "cvv {}", "737"),
    *(
        ("token", "it says {} is revoked", prefix + BODY)
        for prefix in (
            "xox" + "b-12-",
            "gh" + "p_",
            "glpat" + "-",
            "sk" + "-proj-",
            "AI" + "za",
            "",
        )
    ),
    ("token", "id {}", "AK" + "IA" + BODY[:16].upper()),
    ("token", "jwt {}", f"eyJ{BODY}.eyJ{BODY}.{BODY}"),
    ("token", "Authorization: Bearer {}", "0123456789abcdef0123"),
    ("token", "my api key is {}", "0123456789abcdef0123"),
    ("token", "SECRET_KEY='{}'", f"{BODY[:13]}/{BODY[13:]}"),
    ("token", "https://api.example/v1?access_token={}&page=2", "a1b2c3d4e5f6"),
    ("token", "https://hooks.slack.com/services/{}", "T0AB/B0CD/abcdefgh"),
    ("token", f"{KEY_LINE.format('BEGIN')}\n{{}}\n{KEY_LINE.format('END')}", f"{BODY}\n{BODY}=="),
    ("credentials", "postgres://{}@db.corp.example:5432/app", "admin:p@ss!w0rd"),
    ("credentials", "redis://{}@cache", ":letmein"),
    ("person", "hi my name is {} and i am locked out", "priyanka venkatesan"),
    ("person", "please give {} access to Jira", "Tobias Wrenfield"),
    ("person", "it is for my daughter {}", "lily"),
    ("person", "ich heiße {} und brauche Hilfe", "Gudrun Hoffmeister"),
    ("person", "меня зовут {}", "Ольга Смирнова"),
    ("person", "我叫{}，请回电", "王建国"),
    ("person", "ผมชื่อ{}ครับ", "ธนากร"),
    ("person", "no file /home/{}/app.py", "mira"),
    ("address", "ship it to {}, Leeds", "41 Hollybush Road"),
    ("address", "ich wohne in der {}", "Birkenstraße 14"),
    ("birth_date", "dob {}", "17/04/1993"),
    ("birth_date", "I was born on {} in Rome", "March 3rd, 1988"),
    ("birth_date", "我的生日是{}", "1992年6月18日"),
    ("ip", "block {} please", "86.142.77.203"),
    ("ip", "login from {}", "2a02:8109:b6c0:3e00::17"),
    ("national_id", "it refuses {}", "12345678Z"),
    ("national_id", "passport {} expires", "C48X2719K"),
    ("email", "请发邮件到{}谢谢", "lin@corp.example"),
    ("email", "it is {}", "maria dot lopez at corp dot com"),
    ("phone", "我的手机号是{}请回电", "13912345678"),
    ("phone", "電話 {}", "０９０－１２３４－５６７８"),
    ("phone", "เบอร์{}ครับ", "0812345678"),
    ("phone", "mi móvil es {}", "612 345 678"),
    ("card", "카드번호 {}입니다", "4111-1111-1111-1111"),
    ("card", "بطاقتي {}", "٤١١١ ١١١١ ١١١١ ١١١١"),
    ("card", "ref 99-{}-2", "4111-1111-1111-1111"),
    ("card", "{}", "3782 8224 6310 005"),
    ("account", "sent to {} 2nd try", "BE68 5390 0754 7034"),
    ("account", "sent to {} 100 euros", "BE68 5390 0754 7034"),
    ("password", "我的密码是{}请重置", "Tr0ub4dor!9"),
    ("password", "my password is {} and it fails", "amber canoe lantern"),
    ("password", "curl -u mira:{} https://wiki.example", "Tr0ub4dor"),
    ("password", "mysql -u mira -p{}", "Tr0ub4dor"),
    ("password", "<password>{}</password>", "letmein"),
    ("token", "Cookie: sessionid={}", "k3j9x0q2m7w1z8p4"),
    ("token", "?next=%2Fhome%3Faccess_token%3D{}%26a", "q8Zr2LmX0vB7"),
    ("credentials", "postgres://{}@db.corp.internal/app", "mira:Tr0ub/4dor"),
    ("password", "my password is not {} anymore", "hunter22"),
    ("password", "I tried {} as password", "hunter22"),
    ("password", r"net use Z: \\srv\share /user:corp\svc {}", "Winter2026"),
    ("password", "sqlplus app/{}@orcl", "tiger77"),
    ("password", "htpasswd -b .htpasswd app {}", "hunter22"),
    ("password", "echo 'app:{}' | chpasswd", "hunter22"),
    ("password", "keytool -list -storepass {}", "changeit"),
    ("token", "vault login {}", "hv" + "s." + BODY.lower()),
    ("account", "my upi is {}", "rahul.v@okhdfcbank"),
    ("person", "see linkedin.com/in/{}", "priyanka-venkatesan"),
    ("person", "my name is {}", "Iban Etxeberria"),
    ("mention", "ask {}, please", "@first.last"),
    ("mention", "ask {}", "@Zoë_Ng"),
    ("mention", "ask {}", "<@U024BE7LH|first>"),
]

HARMLESS = [
    "book Birch",
    "tracking number 9400 1118 9922 3456 7890 12",
    "what is my iban",
    "mi clabe no funciona",
    "is there a birthday discount until 31 March",
    "my password is not 12 characters long",
    "sqlplus / as sysdba fails",
    "Nothing was changed. faq.csv, line 4",
    "LF 1",
    "do you deliver to Florence or Austin",
    "will you mark the bill as paid",
    "Jenkins and Kafka are down",
    "login fails on my X1Carbon",
    "my account was charged 250000 yen",
    "status do processo 004172/2021",
    "track parcel 00340434161094",
    "订单号是202611084827391还没发货",
    "今天会下雪吗？",
    "Wecker für 2 Stunden stellen",
    "mi contraseña es demasiado corta",
    "I forgot my password again",
    "my password is wrong, expired or not working",
    "the password is too short and my pin is blocked",
    "Forgot password: how do I reset it?",
    "reset my password to log in",
    "what is the password to Office365 on Windows10",
    "my password was changed yesterday",
    "my password is suddenly useless",
    "password reset for ticket INC0012345",
    "the password must be 12+ characters",
    "set password=${DB_PASSWORD} or token = os.environ['T']",
    "my token is expired and the api key is invalid",
    "the verification code never arrived in 2026",
    "2fa fails with error 50126",
    "error code 1603, exit code 137, zip code 94107, error code: 800705",
    "who closed issue #4521 and pull request 1234567",
    "where is order 4029571836",
    "from 2024-01-15 10:30:00 to 01.02.2025, or 03/04/2025 at 0900",
    "call me on 12-03-2025",
    "send $1,250,000.00 or 20000 dollars from my account",
    "put in my account 1000000 dollars",
    "statements for 2021 2022 2023 2024",
    "it rose by +1234567.89",
    "upgrade 3.11.4 to v10.15.7-2021 on 192.168.100.200:8080",
    "at 1700000000, or 1700000000123 ms, it hit 2147483647",
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "id 550e8400-e29b-41d4-a716-446655440000",
    "AbstractSingletonProxyFactoryBean2Test failed in test_read_2_files_At_Once",
    "git@github.com:org/repo.git needs react@18.2.0, @types/node and icon@2x.png",
    "@here meet @ 5 or @10am; @Override and @app.route('/') break",
    "see https://example.org:8443/a?b=c@d",
]


@pytest.mark.parametrize(("kind", "template", "private"), PRIVATE)
def test_the_private_part_is_replaced_and_nothing_else(kind, template, private):
    masked = mask(template.format(private))
    ((start, end, found_kind, original),) = masked.spans
    stand_in = masked.text[start:end]

    assert found_kind == kind
    assert masked.text == template.format(stand_in)
    assert original == private
    assert not {word for word in private.split() if len(word) > 6} & set(stand_in.split())
    assert private not in stand_in
    assert mask(masked.text).text == masked.text


@pytest.mark.parametrize("text", HARMLESS)
def test_ordinary_text_stays(text):
    assert mask(text) == (text, ())


@pytest.mark.parametrize(
    ("template", "values"),
    [
        ("I changed my password from {} to {}", ["maple123", "birch456"]),
        ("my password was {} and now it's {}", ["maple123", "birch456"]),
        ("tried {} and {} as password", ["maple123", "birch456"]),
        ("my backup codes are {} and {}.", ["8842-1937", "5521-0046"]),
        ("recovery codes: {}, {}, {}", ["a8f3-k2m9", "z7q1-p0x4", "3mn8-w5e2"]),
        ("accounts {} and {} and 250000 more", ["73019284", "73019285"]),
        ("my pin is {} and 5000 euros are gone", ["4821"]),
        ("they were born {} and {}", ["3/4/2015", "17/9/2018"]),
        ("From: {} <{}>", ["Okafor, Chidinma", "co@corp.example"]),
        ("card {} 09/27 {}", ["4111 1111 1111 1111", "318"]),
        ("{}|09|2027|{}", ["4111111111111111", "318"]),
    ],
)
def test_one_cue_serves_every_value_after_it(template, values):
    text = template.format(*values)
    assert [span.original for span in mask(text).spans] == values
    with_the_first_put_back = Masker(kept=values[:1]).mask(text)
    assert [span.original for span in with_the_first_put_back.spans] == values[1:]


def test_two_values_stay_two_and_a_repeat_stays_a_repeat():
    masked = mask("from a@corp.example to b@corp.example, not a@corp.example")
    assert masked.text == "from name@example.com to other@example.org, not name@example.com"


def test_a_configured_pattern_keeps_only_the_shape():
    assert mask("badge Emp-48213 lost", [r"Emp-\d+"]) == (
        "badge Xxx-00000 lost",
        (Span(6, 15, "pattern", "Emp-48213"),),
    )
    assert mask("é Project Eagle", ["Project (?P<mask>Eagle|Owl)"]).text == "é Project Xxxxx"
    assert mask("in Eagle now", {"Eagle|Owl": "Sample"}).text == "in Sample now"


def test_a_configured_pattern_leaves_no_part_of_its_match_or_of_a_built_in_one():
    masked = mask("client Acme a1984@corp.example", [r"\d{4}", r"Acme \S+"])
    assert masked.text == "client Xxxx name@example.com"


def test_a_bad_pattern_is_named():
    with pytest.raises(InputError, match=r"\(\?<=a\)b"):
        mask("text", ["(?<=a)b"])


def test_entities_move_with_their_words_and_keep_no_private_value():
    entities = Entity(5, 19, "email", "a@corp.example"), Entity(26, 29, "room", "oak room")
    masked = Masker().mask_example(Example("mail a@corp.example about Oak", "book", entities))
    assert [(masked.text[e.start : e.end], e.value) for e in masked.entities] == [
        ("name@example.com", "name@example.com"),
        ("Oak", "oak room"),
    ]


def test_a_name_that_is_annotated_in_two_parts_leaves_no_overlapping_entities():
    entities = Entity(4, 8, "first_name", "Anna"), Entity(9, 17, "last_name", "Kowalski")
    masked = Masker().mask_example(Example("pay Anna Kowalski", "pay", entities))
    assert masked.text == "pay Robin Doe"
    assert [(e.start, e.end, e.value) for e in masked.entities] == [(4, 13, "Robin Doe")]


def test_a_projects_terms_stay_and_the_people_in_its_examples_are_no_terms():
    text = "send it to Marlowe and to Anna"
    examples = [
        Example("restart Marlowe", "restart", (Entity(8, 15, "server", "Marlowe"),)),
        Example("pay Anna", "pay", (Entity(4, 8, "PERSON", "Anna"),)),
    ]
    assert mask(text).text == "send it to Robin and to Casey"
    assert Masker(known=Known(examples)).mask(text).text == "send it to Marlowe and to Robin"


def test_weights_that_cannot_be_read_are_an_error(tmp_path):
    with pytest.raises(InputError, match="install autolf again"):
        Tagger(tmp_path)


PIECES = [
    *(private for _, _, private in PRIVATE),
    *(part for _, template, _ in PRIVATE for part in template.split("{}")),
    *" \n-.:@+=/'(1",
    "\ud83c",
]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join),
    st.sampled_from([(), (r"\d{3}",), (r"[A-Z]\w+", "a*")]),
)
def test_masking_twice_changes_nothing_and_spans_lie_apart(text, patterns):
    masked = mask(text, patterns)
    assert mask(masked.text, patterns).text == masked.text
    edges = [0, *(edge for span in masked.spans for edge in span[:2]), len(masked.text)]
    assert edges == sorted(edges)
    restored = masked.text
    for start, end, _, original in reversed(masked.spans):
        restored = restored[:start] + original + restored[end:]
    assert restored == text


@pytest.mark.parametrize("name", ["banking77", "hint3-curekart", "vira"])
def test_real_traffic_raises_few_alarms(shared, name):
    lines = (shared / "data/intents" / name / "test.jsonl").read_bytes().splitlines()
    changed = [line for line in lines if mask(json.loads(line)["text"]).spans]
    assert len(changed) <= 0.02 * len(lines)
