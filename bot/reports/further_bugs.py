"""Other faults in a dialog that has a bug already, such as the replies to one announcement."""

from collections.abc import Sequence
from dataclasses import replace

from bot.reports.quoting import Talk
from labeling.dialogs.detect import Detector
from labeling.dialogs.findings import UNASKED, Finding
from labeling.dialogs.follow_ups import asks, has_own_subject
from labeling.dialogs.untangle.subjects import FEWEST_WORDS, UNRELATED
from labeling.encoder import Encoder
from labeling.text.cleanup import clean

_LATEST_READ = 100


def further_bugs(
    talk: Talk, known: Sequence[Finding], detector: Detector, encoder: Encoder
) -> list[Finding]:
    """The unread messages that tell of a fault by themselves, and of nothing said so far."""
    messages, starts = talk.messages, [finding.position for finding in known]
    latest = range(len(messages))[-_LATEST_READ:]

    def goes_on(at: int) -> bool:
        message, before = messages[at], messages[at - 1]
        own = [messages[start] for start in starts if messages[start].user == message.user]
        # A reporter who is asked, or writes in the thread of the report, says more of it.
        is_asked = at > 0 and before.user != message.user and asks(before.text)
        if any(is_asked or message.thread_ts == (told.thread_ts or told.ts) for told in own):
            return True
        # Under an announcement, each person's words may be a report of their own.
        return not has_own_subject(message.text) and (bool(own) or 0 in starts)

    unread = [
        at
        for at in latest
        if not (messages[at].judged or at in starts or goes_on(at))
        and len(messages[at].text.split()) >= FEWEST_WORDS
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
