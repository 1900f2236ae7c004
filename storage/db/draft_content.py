"""What a draft says, as lines that know their messages, so that each can be erased alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from labeling.text import one_line

BUG, REQUEST = "bug", "request"
PARTS_OF = {
    BUG: ("observed", "expected", "steps", "environment", "description"),
    REQUEST: ("requests",),
}
TITLE, REASON = "title", "reason"
"""Each report has a line for its title, and one for the sentence that made it a report."""
IN, OFFERED, OUT = "in", "offered", "out"
"""A line is in the draft, waits for a maintainer, or was left out by one."""

_MAX_STAND_IN_TITLE = 100


@dataclass(frozen=True)
class Line:
    part: str
    text: str
    """A sentence or a paste."""
    report: int | None = None
    """A split takes it along with this report."""
    message: int | None = None
    """None if a maintainer typed it."""
    state: str = IN
    outdated: bool = False
    """Its message was edited, and has yet to be read again."""

    @property
    def is_typed(self) -> bool:
        return self.message is None

    @property
    def is_in_body(self) -> bool:
        return self.part not in (TITLE, REASON)


@dataclass(frozen=True)
class Content:
    kind: str
    lines: tuple[Line, ...] = ()
    outdated: bool = False
    """An author took words back after a maintainer had edited it."""

    @property
    def title_line(self) -> Line | None:
        titles = [line for line in self.lines if line.part == TITLE]
        return min(titles, key=lambda line: not line.is_typed, default=None)

    @property
    def title(self) -> str:
        if self.title_line:
            return self.title_line.text
        first = one_line(self.body.partition("\n")[0].replace("`", ""))
        return first[:_MAX_STAND_IN_TITLE] or f"A {self.kind} with no text"

    @property
    def parts(self) -> dict[str, str]:
        """By name, in order. An empty one is missing."""
        return {name: joined(self.lines_in(name)) for name in PARTS_OF[self.kind]}

    @property
    def body(self) -> str:
        return "\n".join(filter(None, self.parts.values()))

    @property
    def offered(self) -> list[Line]:
        return [line for line in self.lines if line.state == OFFERED]

    @property
    def reasons(self) -> dict[int, Line]:
        """By report. Where the sentence is unknown, the report's first quote stands in."""
        found: dict[int, Line] = {}
        for line in sorted(self.lines, key=lambda x: (x.part != REASON, x.part == TITLE)):
            if line.report and not line.is_typed:
                found.setdefault(line.report, line)
        return found

    def part_showing(self, line: Line) -> str:
        """A line keeps its own part, so that a change of kind can be taken back."""
        parts = PARTS_OF[self.kind]
        return line.part if line.part in parts else parts[0]

    def lines_in(self, part: str) -> list[Line]:
        shown = (line for line in self.lines if line.state == IN and line.is_in_body)
        return [line for line in shown if self.part_showing(line) == part]

    def with_lines(self, lines: Iterable[Line]) -> "Content":
        return replace(self, lines=tuple(lines))

    def with_texts(self, change: Callable[[Line], str]) -> "Content":
        """A line that is changed to nothing goes."""
        changed = ((line, change(line)) for line in self.lines)
        return self.with_lines(
            replace(line, text=text) for line, text in changed if text or not line.text
        )


def joined(lines: Iterable[Line]) -> str:
    """What two people said in the same words stands once."""
    first_in: dict[str, int | None] = {}
    return "\n".join(
        line.text
        for line in lines
        if line.is_typed or first_in.setdefault(line.text, line.report) == line.report
    ).strip()
