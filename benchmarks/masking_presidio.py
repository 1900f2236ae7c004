"""Presidio with en_core_web_lg on a JSON list of texts, for `benchmarks.masking --presidio`."""

import json
import sys
import time

import tldextract
from presidio_analyzer import AnalyzerEngine

# Places, dates, firms and links are not private here, so they do not count against it.
KINDS = """PERSON EMAIL_ADDRESS PHONE_NUMBER CREDIT_CARD IBAN_CODE IP_ADDRESS US_SSN US_ITIN
US_BANK_NUMBER US_DRIVER_LICENSE US_PASSPORT UK_NHS""".split()  # noqa: SIM905


def main() -> None:
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())  # or it would go online
    engine, masked = AnalyzerEngine(), []
    start = time.process_time()
    for text in json.load(sys.stdin):
        signs = list(text)
        for found in engine.analyze(text, "en", KINDS):
            signs[found.start : found.end] = "*" * (found.end - found.start)
        masked.append("".join(signs))
    print(f"ten texts: {1e4 * (time.process_time() - start) / len(masked):.0f} ms", file=sys.stderr)
    json.dump(masked, sys.stdout)


if __name__ == "__main__":
    main()
