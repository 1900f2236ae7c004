"""What is masked in a message under review, and a maintainer's changes to that."""

import re
from dataclasses import replace

from bot.review.annotating import with_proposals
from bot.training.masking import as_example, masker_of, stand_ins
from bot.workspace import Workspace
from labeling.examples import Example
from labeling.masking import Masked
from labeling.masking.rules.rule import SIGN, searchable
from storage.db.review_batches import Item, Wording

_WORD = re.compile(rf"\w(?:[\w.@'’-]{{0,60}}\w)?|[{SIGN}]{{1,12}}")


def as_asked(workspace: Workspace, text: str) -> Wording:
    return _wording(
        Example(workspace.nlu.as_written(text), ""), as_example(workspace, text), Wording()
    )


def _wording(source: Example, shown: Masked, earlier: Wording) -> Wording:
    replaced = {
        span.original: (span.kind, shown.text[span.start : span.end]) for span in shown.spans
    }
    return replace(
        earlier,
        text=source.text,
        entities=source.entities,
        replaced=[[old, kind, new] for old, (kind, new) in replaced.items() if old != new],
    )


def reworded(workspace: Workspace, item: Item, source: Example) -> Item:
    """The item with this text, masked, except for what the maintainer has put back."""
    masker = replace(masker_of(workspace), kept=item.wording.kept, hidden=item.wording.hidden)
    shown = masker.mask(source.text, source.entities)
    known = dict.fromkeys([*item.masked, *stand_ins(shown)])
    return replace(
        item,
        text=shown.text,
        masked=[stand_in for stand_in in known if stand_in in shown.text],
        entities=masker.mask_example(source).entities,
        wording=_wording(source, shown, item.wording),
    )


def put_back(workspace: Workspace, item: Item, value: str) -> Item:
    hidden = [other for other in item.wording.hidden if other not in value]
    return _with(workspace, item, [*item.wording.kept, value], hidden)


def mask_more(workspace: Workspace, item: Item, value: str) -> Item:
    kept = [other for other in item.wording.kept if value not in other and other not in value]
    return _with(workspace, item, kept, [*item.wording.hidden, value])


def _with(workspace: Workspace, item: Item, kept: list[str], hidden: list[str]) -> Item:
    # A batch from an earlier release holds only the masked text.
    source = Example(item.wording.text or item.text, "", item.wording.entities)
    changed = replace(item, wording=replace(item.wording, kept=kept, hidden=hidden))
    changed = reworded(workspace, changed, source)
    return changed if source.entities else with_proposals(workspace.db, changed)


def maskable(item: Item, typed: str) -> list[tuple[int, int]]:
    """The places of what could be masked too: the words that hold `typed`, and that itself."""
    text, typed = searchable(item.text), searchable(typed.strip())
    taken = [m.span() for s in item.masked for m in re.finditer(re.escape(s), item.text)]
    places = [word.span() for word in _WORD.finditer(text) if typed.lower() in word[0].lower()]
    if typed and (phrase := re.search(rf"(?i)(?<!\w){re.escape(typed)}(?!\w)", text)):
        places.insert(0, phrase.span())
    free = (p for p in places if not any(p[0] < end and start < p[1] for start, end in taken))
    return list({item.text[start:end]: (start, end) for start, end in free}.values())
