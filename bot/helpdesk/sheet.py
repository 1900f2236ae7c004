"""Loading an FAQ sheet into a workspace: what would change, changing it, and taking it back."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bot import jobs
from bot.answering import markup
from bot.answering.views import WITH_RASA
from bot.curation.correcting import correction, removal
from bot.review import saving, undoing
from bot.slack.kit import clip, count
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.examples import Example
from labeling.text import some_of
from storage.db import Database, answers, decisions, examples, history, models, training_data
from storage.db.decisions import APPROVE, FROM_A_SHEET, MOVE, Decision
from storage.db.facts import Fact
from storage.db.values import key_of
from storage.formats.faq import Sheet, intents_by_answer
from storage.formats.intent_column import intent_name

# A list of the batch, and of each intent with its answer and title before and its answer after.
_LAST_LOAD = Fact[list | None]("last_sheet", None)
_LEFT_OUT_SHOWN = 10


@dataclass(frozen=True)
class Change:
    """What loading does to one intent."""

    name: str
    """What the sheet calls it."""
    intent: str
    title: str
    is_new: bool
    answer: str | None
    """None where it stays."""
    is_retitled: bool
    added: list[Example]
    moved: list[Example]
    """As they are now, under other intents."""
    replaced: Sequence[Example] = ()
    """An earlier sheet's questions, which go because this one has rewritten the whole entry."""

    def __bool__(self) -> bool:
        return bool(self.answer or self.is_retitled or self.added or self.moved)


def plan(workspace: Workspace, sheet: Sheet) -> list[Change]:
    """One for each of the sheet's intents. What the sheet does not mention stays as it is."""
    if workspace.nlu.has_own_replies:
        raise InputError(WITH_RASA)
    db, data = workspace.db, sheet.data
    for name, text in data.answers.items():
        if not markup.fits(text):
            raise InputError(f"the answer to “{name}” is too long for Slack; shorten it")
    known, titles = answers.by_intent(db), answers.titles(db)
    questions: defaultdict[str, dict[str, Example]] = defaultdict(dict)
    seen: dict[str, str] = {}
    for example in data.examples:
        key = key_of(example.text)
        if seen.setdefault(key, example.intent) != example.intent:
            raise InputError(
                f"“{example.text}” is under {seen[key]} and {example.intent}; keep one"
            )
        questions[example.intent].setdefault(key, example)
    lines = {key: training_data.with_key(db, key) for key in seen}
    homes = {
        name: Counter(line.intent for key in asked for line in lines[key])
        for name, asked in questions.items()
    }
    matched, earlier = _match(db, sheet, homes), from_sheets(db)
    may_replace = is_new_version(earlier, matched.values())
    changes = []
    for name, intent in matched.items():
        is_new, answer = intent not in titles, data.answers.get(name)
        is_rewritten = (
            may_replace and not homes[name][intent] and answer not in (None, known.get(intent))
        )
        replaced = [
            e for e in earlier.get(intent, ()) if is_rewritten and key_of(e.text) not in seen
        ]
        # A first question titles only what is new: another title may have been chosen since.
        given = data.titles.get(name)
        given = None if given == name and name in sheet.unnamed and not is_new else given
        title = given or titles.get(intent) or answers.title_from(name)
        asked = questions[name]
        if title in (intent_name(example.text) for example in replaced):
            title = intent_name(next(iter(asked.values())).text)
        changes.append(
            Change(
                name,
                intent,
                title,
                is_new,
                answer if answer != known.get(intent) else None,
                title != titles.get(intent),
                [replace(e, intent=intent) for key, e in asked.items() if not lines[key]],
                [
                    lines[key][0]
                    for key in asked
                    if lines[key] and intent not in {line.intent for line in lines[key]}
                ],
                replaced,
            )
        )
    return changes


def _match(db: Database, sheet: Sheet, homes: Mapping[str, Counter[str]]) -> dict[str, str]:
    """The workspace's intent for each of the sheet's, so that loading again never doubles."""
    known, intents = answers.by_intent(db), set(examples.intents(db))
    names = examples.renamed_intents(db) | {intent: intent for intent in sorted(intents)}
    by_case = {name.casefold(): intent for name, intent in names.items()}
    by_answer = intents_by_answer(known)
    same_as = {name: intent for name, intent in sheet.same_as.items() if intent in intents}

    def candidates(name: str) -> list[Sequence[str | None]]:
        """From the strongest evidence to the weakest."""
        answer = sheet.data.answers.get(name)
        sharing = [intent for intent, _ in homes[name].most_common()]
        alike = [intent for intent in sharing if answer and known.get(intent) == answer]
        if name in sheet.unnamed:
            return [[], alike, sharing, [by_answer.get(answer or "")], [same_as.get(name)]]
        return [[names.get(name) or by_case.get(name.casefold())], alike, [], [], []]

    matched: dict[str, str] = {}
    taken: set[str] = set()
    for round_ in zip(*map(candidates, homes), strict=True):
        for name, options in zip(homes, round_, strict=True):
            free = next((option for option in options if option and option not in taken), None)
            if free and name not in matched:
                matched[name] = free
                taken.add(free)
    taken |= intents
    for name in (name for name in homes if name not in matched):
        numbered = (f"{name} ({n})" if n > 1 else name for n in range(1, len(taken) + 2))
        matched[name] = next(free for free in numbered if free not in taken)
        taken.add(matched[name])
    return {name: matched[name] for name in homes}


def summary(changes: Sequence[Change]) -> str:
    old = [change for change in changes if not change.is_new]
    parts = [
        (len(changes) - len(old), "new entry", "new entries"),
        (sum(bool(change.answer) for change in old), "changed answer", None),
        (sum(change.is_retitled for change in old), "changed title", None),
        (sum(len(change.added) for change in changes), "new question", None),
        (sum(len(change.moved) for change in changes), "moved question", None),
        (sum(len(change.replaced) for change in changes), "question removed", "questions removed"),
        (sum(not change for change in changes), "entry unchanged", "entries unchanged"),
    ]
    return ", ".join(count(*part) for part in parts if part[0])


def from_sheets(db: Database) -> dict[str, list[Example]]:
    """The entries that sheets gave, the training file included, with the sheets' questions."""
    in_file, known = answers.in_files(db), answers.by_intent(db)
    found = defaultdict(list)
    for entry in training_data.entries(db).values():
        is_loaded = any(d.stands and d.subject.startswith(FROM_A_SHEET) for d in entry.decided)
        for example in entry.examples:
            if example.intent in known and (
                is_loaded or (entry.in_files and example.intent in in_file)
            ):
                found[example.intent].append(example)
    return dict(found)


def is_new_version(earlier: Collection[str], intents: Iterable[str]) -> bool:
    """A sheet that has less than half of the earlier sheets' entries only adds to them."""
    return 2 * len({*earlier} & {*intents}) >= len(earlier)


def note_on_replaced(change: Change) -> str:
    if not change.replaced:
        return ""
    old, more = change.replaced[0].text, len(change.replaced) - 1
    others = f" and {count(more, 'other wording')}" if more else ""
    new = [*change.added, *change.moved][0].text
    return f"“{clip(new, 100)}” takes the place of “{clip(old, 100)}”{others}."


def note_on_left_out(db: Database, changes: Sequence[Change]) -> str:
    """Names the entries that a sheet's new version lacks, since they go on answering."""
    earlier, titles = from_sheets(db), answers.titles(db)
    kept = {change.intent for change in changes}
    # An entry whose questions all move to others is no longer reached.
    moved = Counter(example.intent for change in changes for example in change.moved)
    left = [
        intent
        for intent in sorted(earlier.keys() - kept)
        if len(training_data.of_intent(db, intent)) > moved[intent]
    ]
    if not left or not is_new_version(earlier, earlier.keys() - left):
        return ""
    names = some_of([f"“{clip(titles[intent], 100)}”" for intent in left], _LEFT_OUT_SHOWN)
    return (
        f"No longer in the sheet, but still answered as before: {names}. "
        "Remove what is out of date with /autolf answers."
    )


def load(workspace: Workspace, sheet: Sheet, maintainer: str) -> list[Change]:
    """Each question becomes a decision of the maintainer's, which the history can take back."""
    db = workspace.db
    with db.transaction():
        changes = plan(workspace, sheet)
        if not any(changes):
            return changes
        known, titles = answers.by_intent(db), answers.given_titles(db)
        batch, replaced = decisions.last_id(db) + 1, []
        for change in filter(None, changes):
            intent, before = change.intent, known.get(change.intent, "")
            examples.add_intent(db, intent, maintainer)
            _record(db, change, maintainer, batch)
            if change.answer:
                answers.put(db, intent, change.answer, maintainer)
            if change.is_retitled:
                answers.set_title(db, intent, change.title)
            replaced.append([intent, before, titles.get(intent, ""), change.answer or before])
        has_decisions = decisions.last_id(db) >= batch
        _LAST_LOAD.put(db, [batch if has_decisions else 0, replaced])
        history.drop_unused_new_intents(db, [e.intent for c in changes for e in c.moved])
        if has_decisions:
            request_learning(workspace)
    return changes


def _record(db: Database, change: Change, maintainer: str, batch: int) -> None:
    wanted = []
    for example in [*change.added, *change.moved]:
        # Not the text's own key: a member who asks the same words and deletes them erases that.
        key = key_of(example.text)
        subject = FROM_A_SHEET + key
        earlier = history.standing(db, history.Scope(subject=subject))
        decisions.undo(db, [*earlier, *history.corrections_of(db, earlier)], maintainer, batch)
        if line := training_data.confirmed(db, key):
            wanted.append(correction(line, MOVE, change.intent))
        else:
            text, entities = example.text, example.entities
            wanted.append(Decision("query", subject, APPROVE, text, change.intent, entities))
    wanted += [removal(db, example) for example in change.replaced]
    decisions.record(db, wanted, maintainer, batch)


def request_learning(workspace: Workspace, delay: float = 0) -> None:
    """The first model comes with the labeler's next run, and any later one passes the gate."""
    saving.request_refit(workspace.db, at_once=True)
    if not workspace.nlu.lacks_first_model():
        jobs.Retrain().request(workspace.db, delay)


def is_training_file(workspace: Workspace, path: Path) -> bool:
    return bool(workspace.train and path.samefile(workspace.train))


def is_learnt(workspace: Workspace, sheet: Sheet) -> bool:
    """Whether the serving model has learnt each of its questions, for the entry that it has now."""
    db = workspace.db
    names, served = examples.renamed_intents(db), workspace.nlu.serving() or ""
    learnt = {
        (key_of(e.text), names.get(e.intent, e.intent)) for e in models.examples_of(db, served)
    }
    keys = (key_of(example.text) for example in sheet.data.examples)
    return all((key, e.intent) in learnt for key in keys for e in training_data.with_key(db, key))


def last_load(db: Database) -> list | None:
    return _LAST_LOAD.get(db)


def take_back(workspace: Workspace, maintainer: str) -> bool:
    """Undo the last load. An answer that was rewritten since stays."""
    db = workspace.db
    with db.transaction():
        if (last := _LAST_LOAD.get(db)) is None:
            return False
        _LAST_LOAD.remove(db)
        (batch, replaced), known = last, answers.by_intent(db)
        for intent, before, title, after in replaced:
            answers.set_title(db, intent, title)
            if known.get(intent, "") == after != before:
                answers.remove(db, intent)
                if before:
                    answers.put(db, intent, before, maintainer)
        if ids := history.standing(db, history.Scope(batch)):
            undoing.take_back(db, undoing.affected_by(db, ids), maintainer)
            request_learning(workspace)
    return True
