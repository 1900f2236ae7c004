"""A masking rule, the form of a text that it searches, and the pieces that patterns share."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from labeling.masking.stand_ins import StandIns

Check = Callable[[re.Match[str]], object]
"""Whether a match is really private. A pair of positions says which part of it is."""

_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u9fff\uac00-\ud7af]")
_VARIANT = re.compile(r"[\uff01-\uff5e\u2010-\u2013\u2212\u3000]|(?![0-9])\d|(?<=\d)ー(?=\d)")
_PRIVATE_USE = 0xF0000

SIGN = "\U000f0000-\U000fffff"
"""For use in a character class: a letter of a script without spaces, as rules see it."""


def searchable(text: str) -> str:
    """The text, place for place, with ASCII digits and with word edges where spaces are not used.

    Letters of such scripts move to a private-use plane, where `\\w` does not take them for part of
    the number or address beside them. Patterns move with them.
    """
    if text.isascii():
        return text
    return _UNSPACED.sub(lambda sign: chr(_PRIVATE_USE + ord(sign[0])), _VARIANT.sub(_plain, text))


def _plain(variant: re.Match[str]) -> str:
    if variant[0].isdecimal():
        return str(int(variant[0]))
    plain = unicodedata.normalize("NFKC", variant[0])
    return plain if plain.isascii() else "-"


def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(searchable(pattern), re.IGNORECASE)


@dataclass(frozen=True)
class Rule:
    kind: str
    hint: re.Pattern[str]
    """A quick test on the text in lower case, which spares most texts the pattern."""
    source: str
    stand_ins: StandIns
    check: Check

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Its group `it` is what is replaced."""
        return compiled(self.source)

    def places(self, text: str, taken: bytearray) -> Iterator[tuple[int, int]]:
        """Where its values stand in a searchable text."""
        for match in self.pattern.finditer(text):
            # Checks can be slow, but a value that was put back may still begin a list.
            if taken[match.start("it")] and not _NEXT_IN_A_LIST.match(text, match.end("it")):
                continue
            if verdict := self.check(match):
                start, end = verdict if isinstance(verdict, tuple) else match.span("it")
                yield start, end
                if self.kind in _LISTED_KINDS:
                    yield from _listed_after(text, start, end)


def rules(
    kind: str, hint: str, stand_ins: StandIns, *patterns: str | tuple[str, Check]
) -> list[Rule]:
    checked = [(p, bool) if isinstance(p, str) else p for p in patterns]
    return [Rule(kind, re.compile(searchable(hint)), p, stand_ins, c) for p, c in checked]


def cue(words: str, unspaced: str) -> str:
    """Any of these whole words, or of those from scripts that attach their endings."""
    return rf"(?:(?<![^\W_])(?:{words})(?![^\W\d_])|{unspaced})"


SPACE = r"[^\S\r\n]"
GAP = rf"(?:{SPACE}|-)"
NUMBER_STARTS = r"(?<![\w#$€£₹¥+/])(?<!\d[.,:])(?<!\w-)"
NUMBER_ENDS = (
    r"(?![\w%]|[.,:-]\d|\s?(?:(?:dollars|euros?|pounds|rupees|rs|yen|won|pesos|usd|eur"
    r"|gbp|bytes|ms)\b"
    r"|[€元円원]))"
)
DATE = re.compile(r"(?:(?:19|20)\d\d([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2(?:19|20)\d\d)\b")

_BETWEEN = rf"[\s:=,#.\"'()*`{SIGN}-]"


_LISTED_KINDS = ("code", "account", "national_id", "birth_date")
_NEXT_IN_A_LIST = compiled(
    r"(?:,?\s(?:and|or|und|oder|y|o|e|ou|et|и|или)\s|,\s|[、和或と])"
    rf"(?P<it>(?=[a-z-]{{0,9}}\d)[a-z\d][a-z\d./-]{{2,30}}(?<![./-])){NUMBER_ENDS}"
)


def _listed_after(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """One cue serves a whole list, as in "backup codes 8842-1937 and 5521-0046"."""
    shape = _shape(text[start:end])
    while (item := _NEXT_IN_A_LIST.match(text, end)) and _shape(item["it"]) == shape:
        yield item.span("it")
        end = item.end()


def _shape(value: str) -> str:
    if DATE.fullmatch(value):
        return "date"
    return re.sub(r"\w", "x" if re.search("[a-zA-Z]", value) else "0", value)


def few_words(most: int) -> str:
    """What may lie between a cue and its value."""
    word = r"(?!error|port\b|since|charged|debited|credited|balance)[^\W\d_]{1,14}\b"
    return rf"(?:{_BETWEEN}{{1,4}}{word}){{0,{most}}}?{_BETWEEN}{{0,{2 * most + 2}}}?"


_REFERENCES = cue(
    r"orders?|ticket|issue|invoice|tracking|track|parcel|package|shipment|consignment|build|run|job"
    r"|case|ref|reference|error|(?<!sort )code|size|(?<!customer )(?<!member )"
    r"(?<!patient )(?<!account )id"
    r"|pid|seed|awb|serial|s/n|imei|isbn|ean|upc|sku|barcode"
    r"|item|article|part|model|booking|reservation|confirmation|transaction|txn|receipt"
    r"|claim|po|rma"
    r"|request|incident|timestamp|epoch|version|batch|lot|asset|pr|commit|row|line|amount|total"
    r"|(?:bestell|auftrags|rechnungs|sendungs|vorgangs|artikel|serien|ticket|paket)\w*|auftrag"
    r"|rechnung|sendung|pedido|factura|fatura|envío|seguimiento|rastreio|protocolo"
    r"|processo|expediente"
    r"|encomenda|commande|facture|colis|dossier|suivi|ordine|fattura|zamówieni\w|sipariş|заказ\w*",
    "订单|单号|快递|工单|编号|訂單|注文|伝票|追跡|주문|송장|คำสั่งซื้อ|พัสดุ|طلب",
)
_NUMBER_WORD = r"(?:ids?|no|nr|num|number|nummer|n[úu]m[eé]ro|n[º°]|is|was|ist|es|est|é|è|de|номер)"
_REFERENCE_BEFORE = compiled(
    rf"{_REFERENCES}(?:[\s:=#.,\"'(-]{{1,3}}{_NUMBER_WORD}){{0,3}}[\s:=#.\"'({SIGN}-]{{0,5}}$"
)
_REFERENCE_AFTER = compiled(rf"\s(?:is|was|ist|es|é|est)\s(?:\w{{1,6}}\s){{1,3}}{_REFERENCES}")


def is_no_reference(match: re.Match[str]) -> bool:
    """Whether the text does not call it the number of an order, a ticket or the like."""
    start, end = match.span("it")
    return not (
        _REFERENCE_BEFORE.search(match.string, max(0, start - 48), start)
        or _REFERENCE_AFTER.match(match.string, end)
    )


def digits_of(text: str) -> str:
    return re.sub(r"\D", "", text)


def has_digits(fewest: int, most: int) -> Check:
    return lambda match: (
        fewest <= len(digits_of(match["it"])) <= most and not DATE.match(match["it"])
    )


def both(first: Check, second: Check) -> Check:
    return lambda match: first(match) and second(match)
