"""Words that look private to the masker's patterns and are not."""

NOT_A_PASSWORD = frozenset(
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
    abgelaufen falsch nicht vergessen incorrecta incorrecto expiré trop
    """.split()  # noqa: SIM905
)

CODE_ANNOTATIONS = frozenset(
    """
    here channel everyone all
    autowired bean before charset classmethod click component dataclass deprecated echo entity
    font-face import inject injectable input interface keyframes latest media mixin next nonnull
    nullable output override param property return returns staticmethod test throws todo ts-ignore
    type
    """.split()  # noqa: SIM905
)
"""What follows `@` and is no person."""
