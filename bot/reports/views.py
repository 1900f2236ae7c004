"""The list of drafts, and one draft."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.reports.regrouping import OTHER_KIND
from bot.reports.writing import HEADINGS, missing_parts
from bot.slack import kit
from bot.slack.client import Identity
from bot.slack.kit import Block
from bot.slack.widgets import Page, pager, quoted, remark
from labeling.dialogs import HIGH_CONFIDENCE
from labeling.text.sentences import FILE_NOTE
from storage.db.chat import ChatMessage
from storage.db.draft_content import BUG, REASON
from storage.db.drafts import FILE, StoredDraft
from storage.db.reports import Report

OFFERS_SHOWN = 10
ALL_DRAFTS = kit.button("All drafts", "bugs")

_LINKS_SHOWN = 4
_PEOPLE_SHOWN = 10
# A long sentence is stored cut short, so its paste may have no end.
_PASTE = re.compile(r"(?<=\S)\s*```.*?(?:```|$)", re.DOTALL)
_ISSUE = re.compile(r"/(\d+)(#.+)?$")


@dataclass(frozen=True)
class Reading:
    """How far autolf is with the talk."""

    is_watching: bool
    unread: int
    quiet_minutes: float
    minutes_left: float
    """Until the latest message is read, if nobody adds to it."""
    has_failed: bool


def list_view(
    shown: Sequence[StoredDraft], page: Page, reading: Reading, above: Sequence[Block] = ()
) -> Block:
    blocks = list(above)
    if reading.unread:
        blocks += remark(_waiting_for(reading), kit.button("Read now", "bugs_read"))
    elif not page.total and reading.is_watching:
        blocks.append(kit.section("No drafts wait. autolf has read every message so far."))
    elif not page.total:
        hint = "Type /autolf watch in a channel, and autolf will look there for bugs and requests."
        blocks.append(kit.section(f"No drafts wait. {hint}"))
    for draft in shown:
        blocks.append(kit.section(draft.content.title, kit.button("Open", "bug_open", draft.id)))
        blocks += [kit.note(_standing(draft)), kit.DIVIDER]
    return kit.modal("Drafts", [*blocks, *pager(page, "bugs")])


def _waiting_for(reading: Reading) -> str:
    messages = kit.count(reading.unread, "message")
    if reading.has_failed:
        return f"autolf failed to read {messages}, and will try again. Its log says why."
    if reading.minutes_left <= 0 or reading.quiet_minutes < 1:
        return f"autolf is about to read {messages}."
    rest = f"{reading.quiet_minutes:g} minute{'s' * (reading.quiet_minutes != 1)}"
    left = kit.count(math.ceil(reading.minutes_left), "minute")
    return (
        f"autolf has yet to read {messages}. It waits until a conversation has been quiet for "
        f"{rest}, so the latest will be read in about {left}."
    )


def draft_view(
    draft: StoredDraft,
    told: Sequence[Report],
    identity: Identity,
    *,
    quoted_from: Sequence[ChatMessage],
    people: Sequence[str],
    similar: StoredDraft | None,
    repository: str | None,
    above: Sequence[Block] = (),
) -> Block:
    content = draft.content
    facts = _standing(draft) + " · the reporter was asked for more" * any(
        report.asked for report in told
    )
    blocks = [
        *above,
        kit.header(content.title),
        kit.note(facts, *_links(told, quoted_from, identity)),
    ]
    if told:
        blocks += [_who(draft, told[0], people), _why(draft, told[0])]
    if content.outdated and not draft.action:
        text = "An author has taken words out of a message since this draft was edited."
        blocks.append(
            kit.section(f"{text} They are gone from it too, so check that it reads well.")
        )
    if similar and not draft.action:
        blocks += _likeness(draft, similar, bool(repository))
    for name, text in content.parts.items():
        if text or (told and name in missing_parts(content)):
            blocks.append(kit.markup(f"*{HEADINGS[name]}*"))
            blocks.append(_with_code(text) if text else kit.note("Missing from the draft."))
    blocks += [*_offers(draft), kit.DIVIDER, *_choices(draft, told, repository)]
    return kit.modal(draft.kind.capitalize(), blocks)


def drafted_before(picked: ChatMessage | None) -> list[Block]:
    """`picked` is a message that is no report of its own."""
    if picked is None:
        return remark("That message has this draft already.")
    apart = kit.button("Draft it separately", "bug_separate", [picked.channel, picked.ts])
    return remark("That message's conversation has this draft already.", apart)


def gone() -> list[Block]:
    return remark("That draft was merged into another, or its messages were erased.")


def seen(draft: StoredDraft) -> list[int]:
    """A button's value, so that its press applies to what the maintainer saw."""
    return [draft.id, draft.version]


def back_to(draft_id: int) -> Block:
    return kit.button("Back", "bug_open", draft_id)


def issue_number(draft: StoredDraft | None) -> int | None:
    found = _ISSUE.search(draft.url or "") if draft else None
    return int(found[1]) if found else None


def whereabouts(url: str) -> Block:
    return kit.markup(f"{'Added as a comment' if '#' in url else 'Filed'}: <{kit.escape(url)}>")


def _standing(draft: StoredDraft) -> str:
    facts = [draft.kind.capitalize()]
    if draft.people:
        did = "met it" if draft.kind == BUG else "asked"
        facts.append(f"{kit.count(draft.people, 'person', 'people')} {did}")
        facts.append(
            f"autolf is {'very' if draft.confidence >= HIGH_CONFIDENCE else 'fairly'} sure"
        )
    if draft.content.offered and not draft.action:
        facts.append("more was said since")
    return " · ".join(facts)


def _links(
    told: Sequence[Report], quoted_from: Sequence[ChatMessage], identity: Identity
) -> list[Block]:
    messages = [("Message", identity.link(report.channel, report.ts)) for report in told]
    files = [
        (note[1], identity.link(message.channel, message.ts))
        for message in quoted_from
        if (note := re.search(FILE_NOTE, message.text))
    ]
    return [
        kit.link(url, f"{label} {number}" if links[1:] else label)
        for links in (messages, files)
        for number, (label, url) in enumerate(links[:_LINKS_SHOWN], 1)
    ]


def _who(draft: StoredDraft, first: Report, people: Sequence[str]) -> Block:
    others = [f"<@{user}>" for user in people if user != first.user]
    if more := len(others[_PEOPLE_SHOWN:]):
        others[_PEOPLE_SHOWN:] = [f"and {more:,} more"]
    opener, also = ("Reported by", "met") if draft.kind == BUG else ("Asked for by", "wanted")
    rest = f" Also {also} by {', '.join(others)}." if others else ""
    return kit.markup_note(f"{opener} <@{first.user}>.{rest}")


def _why(draft: StoredDraft, first: Report) -> Block:
    reason, evidence = draft.content.reasons.get(first.id), first.evidence
    if evidence.picked:
        text = "A maintainer picked the message."
    elif reason and reason.part == REASON:
        words = _PASTE.sub(" … ", reason.text).strip()
        text = f"Drafted because of this sentence: {quoted(words, 300)}"
    else:
        text = "Drafted from the conversation as a whole."
    return kit.note(text + " It seems to mix a bug with a request." * evidence.confused)


def _likeness(draft: StoredDraft, similar: StoredDraft, has_tracker: bool) -> list[Block]:
    state = {None: "waiting", FILE: "filed"}.get(similar.action, "dismissed")
    text = f"Like an earlier report ({state}): {quoted(similar.content.title)}"
    blocks = [kit.section(text, kit.button("Open", "bug_open", similar.id))]
    if has_tracker and (number := issue_number(similar)):
        label = f"Add to issue {number} as a comment"
        blocks.append(kit.actions(kit.button(label, "bug_comment", [*seen(draft), number])))
    return blocks


def _offers(draft: StoredDraft) -> list[Block]:
    content = draft.content
    if draft.action or not (offered := content.offered):
        return []
    blocks = [kit.DIVIDER, kit.markup("*Also said, and not in the draft*")]
    for line in offered[:OFFERS_SHOWN]:
        blocks.append(_with_code(f"{HEADINGS[content.part_showing(line)]}: {line.text}"))
    if more := len(offered[OFFERS_SHOWN:]):
        blocks.append(kit.note(f"{more:,} more will follow these."))
    add = kit.button("Add to the draft", "bug_take", seen(draft))
    return [*blocks, kit.actions(add, kit.button("Leave out", "bug_leave", seen(draft)))]


def _with_code(text: str) -> Block:
    """Rich text sets code apart and, like plain text, interprets nothing."""
    pieces = [(at % 2, piece.strip("\n")) for at, piece in enumerate(text.split("```"))]
    elements = [
        {
            "type": "rich_text_preformatted" if is_code else "rich_text_section",
            "elements": [{"type": "text", "text": piece}],
        }
        for is_code, piece in pieces
        if piece.strip()
    ]
    return {"type": "rich_text", "elements": elements} if elements else kit.section(text)


def _choices(draft: StoredDraft, told: Sequence[Report], repository: str | None) -> list[Block]:
    if draft.url:
        return [whereabouts(draft.url), kit.actions(ALL_DRAFTS)]
    if draft.action:
        reopen = [kit.button("Reopen", "bug_reopen", draft.id)] if told else []
        state = "Filed by hand." if draft.action == FILE else "Dismissed."
        return [kit.section(state), kit.actions(*reopen, ALL_DRAFTS)]
    label = f"File in {repository}" if repository else "Get the Markdown"
    main = [
        kit.button(label, "bug_file", seen(draft), "primary"),
        kit.button("Edit", "bug_edit", draft.id),
    ]
    if draft.kind == BUG and missing_parts(draft.content) and not any(r.asked for r in told[:1]):
        main.append(kit.button("Ask the reporter", "bug_ask", seen(draft)))
    main.append(kit.button("Dismiss", "bug_dismiss", seen(draft)))
    more = [kit.button("Merge…", "bug_merge_form", draft.id)]
    if told[1:]:
        more.append(kit.button("Split…", "bug_split_form", draft.id))
    more.append(kit.button(f"Make it a {OTHER_KIND[draft.kind]}", "bug_kind", seen(draft)))
    if repository:
        more.append(kit.button("Add to an issue…", "bug_comment_form", draft.id))
    return [kit.actions(*main), kit.actions(*more, ALL_DRAFTS)]
