"""How new talk and a maintainer's typing change a draft's lines, without undoing each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from bot.reports.writing import part_of
from labeling.text.redaction import struck_out, telling_words
from storage.db.draft_content import IN, OFFERED, OUT, TITLE, Content, Line, joined

_LEAST_LIKENESS = 0.4


def rewritten(content: Content, report: int, fresh: Sequence[Line]) -> Content:
    """The report's quotes give way to `fresh`, in their place."""
    own = [at for at, x in enumerate(content.lines) if x.report == report and not x.is_typed]
    rest = [line for line in content.lines if line.report != report or line.is_typed]
    place = own[0] if own else len(rest)
    return fitted(content.with_lines([*rest[:place], *fresh, *rest[place:]]))


def with_offers(content: Content, report: int, fresh: Sequence[Line]) -> Content:
    """For an edited draft: a quote follows its author's edit, and what is new is only offered."""
    known = {(line.is_in_body or line.part, line.message, line.text) for line in content.lines}
    unseen = [x for x in fresh if (x.is_in_body or x.part, x.message, x.text) not in known]
    lines = []
    for line in content.lines:
        if line.report != report or not line.outdated:
            lines.append(line)
        elif any((line.message, line.text) == (x.message, x.text) for x in fresh):
            lines.append(replace(line, outdated=False))
        elif successor := _successor(line, unseen):
            unseen.remove(successor)
            lines.append(replace(line, text=successor.text, outdated=False))
    has = {line.part for line in lines if line.report == report and not line.is_typed}
    new = (
        replace(line, state=OFFERED) if line.is_in_body else line
        for line in unseen
        if line.is_in_body or line.part not in has
    )
    return fitted(content.with_lines([*lines, *new]))


def _successor(line: Line, unseen: Sequence[Line]) -> Line | None:
    role = (line.message, line.is_in_body or line.part)
    alike = {x.text: x for x in unseen if (x.message, x.is_in_body or x.part) == role}
    closest = get_close_matches(line.text, alike, 1, _LEAST_LIKENESS)
    return alike[closest[0]] if closest else None


def with_offers_settled(content: Content, count: int, state: str) -> Content:
    """The first `count` offers are taken in or left out."""
    chosen = content.offered[:count]
    rest = [line for line in content.lines if line not in chosen]
    return fitted(content.with_lines([*rest, *(replace(line, state=state) for line in chosen)]))


def fitted(content: Content) -> Content:
    """Quotes for which a part has no room are offered instead."""
    spare: set[Line] = set()
    for part in content.parts:
        lines = content.lines_in(part)
        quotes = [line for line in lines if not line.is_typed]
        while quotes and not fits(joined(lines)):
            spare.add(last := quotes.pop())
            lines = [line for line in lines if line != last]
    return content.with_lines(replace(x, state=OFFERED) if x in spare else x for x in content.lines)


def fits(text: str) -> bool:
    return part_of([text]) == text


def retitled(content: Content, title: str) -> Content:
    old = content.title_line
    rest = [line for line in content.lines if line != old or not line.is_typed]
    return content.with_lines([Line(TITLE, title), *rest])


def retyped(content: Content, shown: Mapping[str, str], typed: Mapping[str, str]) -> Content:
    """`typed` has the parts that changed in a form that began as `shown`.

    What joined the draft while the form was open stays, and what left it stays away.
    """
    present = [line for line in content.lines if line.state == IN and line.is_in_body]
    left = set("\n".join(shown.values()).split("\n")) - {""}
    left -= {row for line in present for row in line.text.split("\n")}
    lines = [line for line in content.lines if line not in present]
    for part, before in shown.items():
        own = content.lines_in(part)
        arrived = [
            line
            for line in own
            if not any(_has(text, line) for text in (*shown.values(), *typed.values()))
        ]
        if part in typed:
            lines += [*_recognised(content, part, typed[part], present, left), *arrived]
        else:
            # Unless new talk moved it here from a part that the form has settled.
            lines += [
                line
                for line in own
                if _has(before, line) or not any(_has(shown[name], line) for name in typed)
            ]
    kept = {(line.report, line.message, line.text) for line in lines}
    lines += (
        replace(line, state=OUT)
        for line in present
        if not line.is_typed and (line.report, line.message, line.text) not in kept
    )
    return content.with_lines(lines)


def without_erased(
    content: Content, shown: Mapping[str, str], typed: Mapping[str, str], kept: Iterable[str]
) -> dict[str, str]:
    """A form still holds what was erased after it opened. `kept` are the remaining messages."""
    rows = {row for line in content.lines for row in line.text.split("\n")}
    gone = set("\n".join(shown.values()).split("\n")) - rows - {""}
    erased = telling_words(gone) - telling_words([*kept, *rows])

    def cleared(text: str) -> str:
        pairs = ((row, struck_out(row, erased)) for row in text.split("\n") if row not in gone)
        return "\n".join(left for row, left in pairs if left or not row).strip()

    return {name: cleared(text) for name, text in typed.items()}


def _has(text: str, line: Line) -> bool:
    return f"\n{line.text}\n" in f"\n{text}\n"


def _recognised(
    content: Content, part: str, text: str, present: Sequence[Line], left: set[str]
) -> Iterator[Line]:
    """A line that is still there word for word keeps its message."""
    by_rows: dict[tuple[str, ...], list[Line]] = defaultdict(list)
    for line in present:
        by_rows[tuple(line.text.split("\n"))].append(line)
    lengths = sorted(set(map(len, by_rows)), reverse=True)
    rows, at = text.split("\n"), 0
    while at < len(rows):
        runs = (tuple(rows[at : at + length]) for length in lengths)
        run = next((run for run in runs if run in by_rows), None)
        if run:
            # Several people may have said it, and it stays for as long as one of them has.
            same = {line.report: line for line in by_rows[run]}.values()
            quotes = [line for line in same if not line.is_typed] or by_rows[run][:1]
            for line in quotes:
                yield line if content.part_showing(line) == part else replace(line, part=part)
        elif rows[at] not in left:
            yield Line(part, rows[at])
        at += len(run) if run else 1
