"""Other faults in a dialog that has a bug already, such as the replies to one announcement."""

from collections.abc import Sequence
from dataclasses import replace

from bot.reports.quoting import Talk
from labeling.dialogs.detect import Detector
from labeling.dialogs.findings import UNASKED, Finding
from labeling.dialogs.follow_ups import has_own_subject
from labeling.dialogs.untangle.subjects import FEWEST_WORDS, UNRELATED
from labeling.encoder import Encoder
from labeling.text.cleanup import clean

_LATEST_READ = 100


def further_bugs(
    talk: Talk, known: Sequence[Finding], detector: Detector, encoder: Encoder
) -> list[Finding]:
    """The unread messages that tell of a fault by themselves, and of nothing said so far."""
    messages, starts = talk.messages, [finding.position for finding in known]
    reporters = {messages[at].user for at in starts}
    follows_news = 0 not in starts
    latest = range(len(messages))[-_LATEST_READ:]
    unread = [
        at
        for at in latest
        if not (messages[at].judged or at in starts)
        and len(messages[at].text.split()) >= FEWEST_WORDS
        and (
            has_own_subject(messages[at].text)
            or (follows_news and messages[at].user not in reporters)
        )
        # In a thread, a reporter is answering questions.
        and not (messages[at].thread_ts and messages[at].user in reporters)
    ]
    if not unread:
        return []
    read = sorted({*starts, *latest})
    vectors = encoder.encode([clean(talk.dialog[at].text) for at in read])
    likeness = vectors @ vectors.T

    def is_unrelated(at: int) -> bool:
        others = [n for n, other in enumerate(read) if other < at or other in starts]
        return likeness[read.index(at), others].max(initial=0) < UNRELATED

    apart = list(filter(is_unrelated, unread))
    found = detector.find([talk.only([at]) for at in apart])
    return [
        replace(each.bug, position=at)
        for at, each in zip(apart, found, strict=True)
        if each.bug.probability >= UNASKED
    ]
