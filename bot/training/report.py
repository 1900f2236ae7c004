"""The retraining report, for someone who knows no statistics.

It is plain text, for Slack, the terminal and a pull request alike, and quotes no message.
"""

import math
import re
from collections.abc import Iterator

from bot.slack.kit import count, listed
from bot.slack.names import NAME
from bot.slack.widgets import Titles
from bot.training.proposal import Proposal, contents
from labeling.evaluation.evidence import Evidence, Message, Tally
from labeling.evaluation.gate import is_harm_bounded
from labeling.text import some_of
from storage.db import Database, decisions
from storage.db.differences import Difference, Kind

_SHOWN: dict[Kind, int] = {"gained": 3, "lost": 15, "changed": 5}


def report(proposal: Proposal, evidence: Evidence) -> str:
    parts = {
        "What members will notice": _effects(evidence, Titles.read(proposal.workspace.db)),
        "How sure that is": _certainty(evidence),
        "What it learnt": _lessons(proposal, evidence),
    }
    return "\n\n".join(f"{heading}: {' '.join(sentences)}" for heading, sentences in parts.items())


def examples_of_change(evidence: Evidence) -> list[Difference]:
    """The most asked of each kind. A message that the model was taught shows the least."""
    return [
        Difference(message.text, kind, message.before.intent, message.after.intent)
        for kind, messages in _by_effect(evidence).items()
        for message in sorted(messages, key=lambda m: (m.is_learnt, -m.asked, -m.after.confidence))[
            : _SHOWN[kind]
        ]
    ]


def _by_effect(evidence: Evidence) -> dict[Kind, list[Message]]:
    found: dict[Kind, list[Message]] = {kind: [] for kind in _SHOWN}
    for message in evidence.traffic:
        was_sure, is_sure = (
            not side.is_unsure(evidence.threshold) for side in (message.before, message.after)
        )
        if was_sure != is_sure:
            found["gained" if is_sure else "lost"].append(message)
        elif is_sure and message.is_disputed:
            found["changed"].append(message)
    return found


def _effects(evidence: Evidence, titles: Titles) -> Iterator[str]:
    asked = {kind: sum(m.asked for m in found) for kind, found in _by_effect(evidence).items()}
    recent = count(evidence.messages, "recent message")
    if not evidence.messages:
        yield "No messages are logged, so autolf cannot tell."
    elif not any(asked.values()):
        yield f"Nothing changes for the {recent} that autolf tried."
    else:
        effects = {
            "gained": "understands {:,} that the old one was unsure of",
            "lost": "is unsure of {:,} that the old one answered",
            "changed": "gives a different answer to {:,}",
        }
        found = [effects[kind].format(number) for kind, number in asked.items() if number]
        yield f"Of {recent}, the new model {listed(found)}."
        if not (asked["lost"] or asked["changed"]):
            yield "All that were answered before get the same answer."
    if added := sorted({e.intent for e in evidence.new} - {e.intent for e in evidence.old}):
        yield (
            f"It knows {count(len(added), 'new intent')}: {some_of([*map(titles.quoted, added)])}."
        )


def _certainty(evidence: Evidence) -> Iterator[str]:
    checks, tests = evidence.spot_checks, evidence.tests
    if is_harm_bounded(evidence):
        most = math.ceil(100 * (evidence.disputed + 1) / evidence.messages)
        yield (
            "The two models guess alike on nearly all recent messages, so at worst the new one "
            f"guesses wrong on {most} more in 100."
        )
    if checks.total:
        drawn = f"{count(checks.total, 'message')} drawn at random and checked by a maintainer"
        yield _scores(drawn, checks)
    if tests.total:
        yield _scores(f"your {count(tests.total, 'test example')}", tests)
    if not (checks.total or tests.total):
        yield (
            "No spot checks are answered yet, so nobody knows whether it is right more often. "
            "They come up in /autolf review."
        )


def _scores(what: str, tally: Tally) -> str:
    scores = f"Of {what}, the new model gets {tally.after:,} right"
    if tally.after == tally.before:
        return f"{scores}, as the old one does."
    is_clear = tally.is_clear_gain or tally.is_clear_loss
    luck = "That is too large a gap to be luck." if is_clear else "So small a gap could be luck."
    return f"{scores} and the old one {tally.before:,}. {luck}"


def _lessons(proposal: Proposal, evidence: Evidence) -> Iterator[str]:
    db = proposal.workspace.db
    before, after = contents(proposal.served), contents(proposal.new)
    added, removed = ({key for key, _, _ in side} for side in (after - before, before - after))
    changed = f", {len(added & removed):,} changed" if added & removed else ""
    only_added = count(len(added - removed), "example")
    yield f"{only_added} added, {len(removed - added):,} removed{changed}."
    if before == after:
        yield "It differs because the logged messages, the rules or the project have changed."
    approvals = [a for a in decisions.approvals(db) if a.text_key in added and not a.undone]
    if approvals:
        yield f"Approved by {_people(db, {approval.maintainer for approval in approvals})}."
    if unread := sum(not approval.read for approval in approvals):
        yield f"{count(unread, 'was', 'were')} approved unread, because a random sample was right."
    if untouched := len({approval.id for approval in approvals} & decisions.untouched(db)):
        yield (
            f"{count(untouched, 'was a suggestion', 'were suggestions')} of autolf's that nobody "
            "changed before saving."
        )
    if proposal.held:
        yield held_back(len(proposal.held))


def held_back(number: int) -> str:
    looks = count(number, "approval looks wrong, and is", "approvals look wrong, and are")
    return f"{looks} held back for a second look."


def _people(db: Database, users: set[str]) -> str:
    """Whoever used the command line has a name in place of a Slack ID."""
    found = (
        NAME.of(user).get(db) if re.fullmatch(r"[UW][A-Z\d]+", user) else user for user in users
    )
    names = sorted(filter(None, found))
    if unknown := len(users) - len(names):
        names.append(count(unknown, "other maintainer" if names else "maintainer"))
    return listed(names)
