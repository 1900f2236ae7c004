"""The search screen: the words, the filters, and the messages that were found."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime

from bot.search.labelling import Result
from bot.search.screen import CONFIDENCES, LONGEST_WORDS, PAGE_SIZE, PERIODS, Search
from bot.slack import kit
from bot.slack.kit import Block, count
from bot.slack.widgets import Titles, chance, day, intent_links, quoted, remark
from storage.db.decisions import MOVE, NO_INTENT, REJECT, RecordedDecision

ANY_INTENT = kit.option("Any intent", None)
_DECIDED = {
    NO_INTENT: "A maintainer said that it fits no intent.",
    REJECT: "A maintainer rejected it.",
}


def search_view(
    search: Search,
    intent: str | None,
    results: Sequence[Result],
    titles: Titles,
    above: Sequence[Block] = (),
) -> Block:
    by_id = {result.found.text_id: result for result in results}
    box = kit.text_box(search.words, max_length=LONGEST_WORDS)
    blocks = [
        *above,
        kit.field("Words", f"words#{kit.token(search.words)}", box, optional=True),
        _filters(search, intent),
        kit.DIVIDER,
        *_selection(search),
        *_results(search, by_id, titles),
        *_pager(search),
        *intent_links(result.found.intent for result in results),
    ]
    view = kit.modal("Search", blocks, submit=("Search", "search_words"), value=asdict(search))
    # The job names this very screen, so it cannot replace one that has followed.
    return view | {"external_id": f"search:{secrets.token_hex(12)}"}


def labelled(recorded: Sequence[RecordedDecision], selected: int, titles: Titles) -> list[Block]:
    if not recorded:
        return remark(
            "Nothing was changed. What you selected has that label already, was erased, or is in "
            "the training data and so needs an intent."
        )
    intent = recorded[0].intent
    how = f"as {titles.quoted(intent)}" if intent else "as fitting no intent"
    text = f"Labelled {count(len(recorded), 'message')} {how}."
    if moved := sum(decision.action == MOVE for decision in recorded):
        text += f" That moved {count(moved, 'example')} from another intent."
    if left := selected - len(recorded):
        text += f" {left:,} stayed as before: already labelled so, in the training data, or erased."
    return remark(text, kit.button("Undo", "search_undo", recorded[0].batch))


def _filters(search: Search, intent: str | None) -> Block:
    def menu(name: str, labels: Mapping[str, object]) -> Block:
        chosen = getattr(search, name)
        return {
            "type": "static_select",
            "action_id": f"search_{name}",
            "options": [kit.option(label, label) for label in labels],
            "initial_option": kit.option(chosen, chosen),
        }

    intents = kit.search("search_intent", "Any intent")
    intents |= {"initial_option": kit.option(intent, search.intent)} if intent else {}
    channels = {
        "type": "conversations_select",
        "action_id": "search_channel",
        "placeholder": kit.plain("Any channel"),
        **({"initial_conversation": search.channel} if search.channel else {}),
    }
    clear = [kit.button("Any channel", "search_channel")] if search.channel else []
    menus = [intents, menu("confidence", CONFIDENCES), menu("period", PERIODS), channels]
    # A menu keeps showing its pick while the block's id stays.
    chosen = repr((intent, search.confidence, search.period, search.channel))
    return kit.actions(*menus, *clear, block_id=f"filters:{kit.token(chosen)}")


def _selection(search: Search) -> list[Block]:
    """It keeps its height, so that the messages do not move under the finger."""
    if not (search.shown or search.selected):
        return []
    elsewhere = len(set(search.selected) - set(search.shown))
    text = f"{len(search.selected)} selected" + f", {elsewhere} not on this page" * bool(elsewhere)
    controls = kit.actions(
        kit.search("search_label", "Label the selected as…"),
        kit.button("Select this page", "search_select", search.shown),
        kit.button("Select none", "search_clear"),
        block_id=f"selection:{secrets.token_hex(4)}",
    )
    return [controls, kit.note(text if search.selected else "Select messages to label them.")]


def _results(search: Search, by_id: Mapping[int, Result], titles: Titles) -> list[Block]:
    def listed(heading: str, text_ids: Sequence[int], if_none: str) -> list[Block]:
        shown = [by_id[text_id] for text_id in text_ids[:PAGE_SIZE] if text_id in by_id]
        blocks = [block for result in shown for block in _result(result, search, titles)]
        return [kit.header(heading), *(blocks or [kit.note(if_none)])]

    none = "No more were found." if search.page else "None was found."
    none = "Searching…" if search.is_pending else none
    if not search.words:
        return listed("Logged messages, newest first", search.with_words, none)
    failure = "The search by meaning failed. To see why, run autolf doctor in the bot's folder."
    return [
        *listed(f"With {quoted(search.words, 60)}, newest first", search.with_words, none),
        *listed(
            "Similar in meaning", search.alike or [], failure if search.alike is None else none
        ),
    ]


def _result(result: Result, search: Search, titles: Titles) -> list[Block]:
    text_id = result.found.text_id
    if text_id in search.selected:
        button = kit.button("✓ Selected", "search_unselect", text_id, "primary")
    else:
        button = kit.button("Select", "search_select", [text_id])
    text = kit.section(result.text, None if result.found.problem else button)
    return [text, kit.note("\n".join(_about(result, titles)))]


def _about(result: Result, titles: Titles) -> list[str]:
    found, facts = result.found, []
    if result.example:
        facts.append(f"It is an example of {titles.quoted(result.example.intent)}.")
    elif result.decision and result.decision.action in _DECIDED:
        facts.append(_DECIDED[result.decision.action])
    elif found.problem:
        facts.append("autolf could not process it, and set it aside.")
    if found.guess:
        sure = chance(found.confidence or 0)
        facts.append(f"The bot guessed {titles.quoted(found.guess)} ({sure} sure).")
    last = datetime.fromtimestamp(found.last_asked, UTC)
    times = f"{found.asked:,} times, last " if found.asked > 1 else ""
    lines = [" ".join([*facts, f"Asked {times}on {day(last)} {last.year}."])]
    if result.masked:
        lines.append("Masked, with stand-ins: " + ", ".join(map(quoted, result.masked)))
    if len(result.text) > kit.MAX_TEXT:
        lines.append(f"It has {len(result.text):,} characters; the middle is not shown.")
    return lines


def _pager(search: Search) -> list[Block]:
    buttons = [kit.button("‹ Previous", "search_page", search.page - 1)] if search.page else []
    buttons += [kit.button("Next ›", "search_page", search.page + 1)] if search.has_more else []
    return [kit.actions(*buttons)] if buttons else []
