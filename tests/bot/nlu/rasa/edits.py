"""Examples for the office assistant, and its edits as git sees them."""

from bot.nlu.rasa.assistant import RasaNLU
from bot.service.doctor import findings
from labeling.examples import Example
from tests.rasa import git

ROOM = Example("any room free at three", "book_room")
TONER = Example("toner is low", "printer_help")
PARKING = Example("where can I park", "parking")


def changed_lines(repository, *arguments):
    """Each as its sign and its text, without indentation or a list's dash."""
    lines = git(repository, "diff", "--unified=0", *arguments).splitlines()
    changed = [line for line in lines if line[0] in "+-" and line[:3] not in ("+++", "---")]
    return [line[0] + line[1:].strip().removeprefix("- ") for line in changed]


def replace_in(path, old, new):
    path.write_text(path.read_text().replace(old, new, 1))


def faults(settings, project, folder):
    nlu = RasaNLU(settings, project, folder)
    return findings({"Rasa project": nlu.read_project, **nlu.checks()})
