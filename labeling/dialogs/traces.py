"""Stack traces and logs that were pasted into a message, cut down to their telling lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from labeling.text.sentences import CODE_BLOCK

_MOST_CHARACTERS = 1_600
_LONGEST_LINE = 240
_OWN_FRAMES = 3
_LEFT_OUT = "[… {} left out]"

_BLOCK = re.compile(f"({CODE_BLOCK})")
_FRAME = re.compile(
    r"""\s*(?:at\ [\w$<>/]+\.\S+\(                                       # Java, C#
    | at\ .{0,300}[a-z>]:\d+:\d+\)?$                                     # JavaScript
    | File\ ".*",\ line\ \d+                                             # Python
    | (?:from\ )?\S+:\d+:in\                                             # Ruby
    | \#\d+\ +(?:0x|/|\S+\()                                             # PHP, C
    | \S+\.go:\d+
    | \.\.\.\ \d+\ (?:more|common\ frames))""",
    re.VERBOSE,
)
_LIBRARY = re.compile(
    r"at (?:java|javax|jakarta|jdk|sun|kotlinx?|scala|android|androidx|com\.(?:android|google|sun)"
    r"|org\.(?:apache|springframework|hibernate|junit|eclipse)|io\.netty|System|Microsoft)[./]"
    r"|node_modules|node:|site-packages|dist-packages|/lib/python|<frozen|/gems/|/vendor/|/go/src/"
    r"|\.\.\. \d+ "
)
_CAUSE = re.compile(
    r"\s*(?:Caused by|Traceback \(most|Exception in thread|During handling of|The above exception"
    r"|panic:|(?:Uncaught |Unhandled )?[\w.$]*(?:Error|Exception)(?::|$))"
)
_ERROR = re.compile(r"error|exception|fatal|fail|denied|refused|timed? ?out", re.IGNORECASE)


def with_short_pastes(text: str) -> str:
    """The text with each trace as a code block, and each long block shortened."""
    pieces = _BLOCK.split(text)
    return "".join(_block(piece) if at % 2 else _fenced(piece) for at, piece in enumerate(pieces))


def _block(block: str) -> str:
    return block if len(block) <= _MOST_CHARACTERS else _shortened(block.strip("`\n").split("\n"))


def _fenced(prose: str) -> str:
    """A trace that was pasted bare would be taken for so many sentences."""
    lines = prose.split("\n")
    kinds = [_is_of_trace(line, before) for before, line in zip(["", *lines], lines, strict=False)]
    written = []
    for is_trace, group in groupby(zip(kinds, lines, strict=True), key=lambda pair: pair[0]):
        run = [line for _, line in group]
        if is_trace and len(run) > 1 and any(map(_FRAME.match, run)):
            run = [_block("\n".join(["```", *run, "```"]))]
        written += run
    return "\n".join(written)


def _is_of_trace(line: str, before: str) -> bool:
    is_source = line[:1].isspace() and (before.lstrip().startswith('File "') or "^" in line)
    return is_source or bool(_FRAME.match(line) or _CAUSE.match(line))


def _shortened(lines: Sequence[str]) -> str:
    kept: dict[int, str] = {}
    room = _MOST_CHARACTERS
    for at in _most_telling_first(lines):
        line = lines[at] if len(lines[at]) <= _LONGEST_LINE else _clipped(lines[at], len(lines))
        cost = len(line) + len(_LEFT_OUT) * (at - 1 not in kept)
        if line.strip() and line not in kept.values() and cost <= room:
            kept[at], room = line, room - cost
    written, after = [], 0
    for at in [*sorted(kept), len(lines)]:
        if gap := at - after:
            written.append(_LEFT_OUT.format(f"{gap} line{'s' * (gap > 1)}"))
        written += [kept[at]] if at in kept else []
        after = at + 1
    return "\n".join(["```", *written, "```"])


def _clipped(line: str, among: int) -> str:
    """Both ends stay, and more of a paste that has few lines."""
    half = max(_LONGEST_LINE, _MOST_CHARACTERS * 3 // 4 // among) // 2
    return line if len(line) <= 2 * half else f"{line[:half]} […] {line[-half:]}"


def _most_telling_first(lines: Sequence[str]) -> Iterator[int]:
    frames = [at for at, line in enumerate(lines) if _FRAME.match(line)]
    causes = [at for at, line in enumerate(lines) if _CAUSE.match(line)]
    # The root cause comes last.
    yield from [0, *causes[:1], *causes[:-5:-1]]
    sections = [
        [at for at in frames if begin <= at < end]
        for begin, end in zip([0, *causes[-5:]], [*causes[-5:], len(lines)], strict=True)
    ]
    for section in filter(None, [sections[-1], *sections[:-1]]):
        is_python = lines[section[0]].lstrip().startswith("File")
        innermost_first = section[::-1] if is_python else section
        own = [at for at in innermost_first if not _LIBRARY.search(lines[at])]
        for at in [*own[:_OWN_FRAMES], innermost_first[0]]:
            yield at
            if is_python and at + 1 < len(lines) and at + 1 not in section:
                yield at + 1
    others = sorted(set(range(len(lines))) - set(frames))
    errors = [at for at in others if _ERROR.search(lines[at])]
    yield from [*causes[::-1], *errors[:3], *errors[:-6:-1], *others[-1:]]
    if not frames:
        for from_start, from_end in zip(others[:10], others[::-1], strict=False):
            yield from (from_start, from_end)
