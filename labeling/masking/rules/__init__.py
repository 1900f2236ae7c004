"""What patterns can tell to be private in a message, and what stands in for it.

Every repeat is bounded or possessive and starts at the edge of a word, so matching is linear.
Stand-ins come from ranges that are reserved for examples, or are invalid.
"""

from labeling.masking.rules import contacts, numbers, secrets

RULES = (
    *secrets.LABELLED,
    *contacts.EMAILS,
    *numbers.PAYMENT_ADDRESSES,
    *secrets.LOOSE_PASSWORDS,
    *contacts.NAMES_AND_ADDRESSES,
    *numbers.BIRTH_DATES,
    *numbers.IP_ADDRESSES,
    *numbers.IBANS,
    *numbers.NATIONAL_IDS,
    *numbers.CARDS,
    *secrets.CODES,
    *numbers.ACCOUNTS,
    *contacts.PHONES,
    *secrets.RANDOM_TOKENS,
)
"""Where two overlap, the earlier one holds."""
