"""The model-written conversations in `data/report_parts/`.

An empty line ends a conversation. A line is a message: its author, then for each sentence a bar,
a letter of `ROLE_OF` and the sentence. A line with no author lists sentences that stand alone.
"""

from dataclasses import dataclass
from pathlib import Path

from labeling.dialogs.messages import Message
from labeling.dialogs.parts import ROLES
from labeling.dialogs.statements import Statement, statements_of

FOLDER = Path(__file__).parent / "data/report_parts"
ROLE_OF = dict(zip("oesvdmx", ROLES, strict=True))


@dataclass(frozen=True)
class Talk:
    dialog: list[Message]
    labelled: list[list[tuple[str, str]]]
    """For each message, its sentences with their roles."""

    @property
    def start(self) -> int:
        roles = [{role for _, role in message} for message in self.labelled]
        return next((at for at, own in enumerate(roles) if own - {"aside"}), 0)

    def role_of(self, text: str, message: int) -> str:
        """Of the labelled sentence that holds the text, or else of the last one that it holds."""
        own = self.labelled[message]
        holding = [role for sentence, role in own if text in sentence]
        held = [role for sentence, role in own[::-1] if sentence in text]
        return (holding or held or ["aside"])[0]

    def statements(self) -> list[tuple[Statement, str]]:
        said = statements_of(self.dialog, self.start)
        return [(each, self.role_of(each.text, each.message)) for each in said]


def talk_of(messages: list[tuple[str, list[tuple[str, str]]]]) -> Talk:
    dialog = [
        Message(author, "".join(s + (" " if s[-1] in ".?!" else "\n") for s, _ in own).strip())
        for author, own in messages
    ]
    return Talk(dialog, [own for _, own in messages])


def read_talks(name: str) -> list[Talk]:
    talks = []
    for block in (FOLDER / f"{name}.txt").read_text("utf-8").strip().split("\n\n")[1:]:
        messages = []
        for line in block.split("\n"):
            author, *pieces = line.replace("\\n", "\n").split("|")
            messages.append((author, [(piece[2:], ROLE_OF[piece[0]]) for piece in pieces]))
        if messages[0][0]:
            talks.append(talk_of(messages))
        else:
            talks += [talk_of([("a", [one])]) for _, own in messages for one in own]
    return talks
