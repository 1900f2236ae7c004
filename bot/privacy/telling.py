"""Saying what an erasure did, what follows by itself, and what stays."""

from bot.privacy import backups
from bot.privacy.unlearning import ROLLBACK_DAYS
from bot.slack.kit import count
from bot.workspace import Workspace
from labeling.examples import Example
from storage.db import erased_approvals
from storage.db.erasing import Erased
from storage.db.values import key_of


def to_member(workspace: Workspace, erased: Erased) -> str:
    if erased.is_nothing:
        return "There was nothing to erase."
    said = [f"Erased {count(erased.messages, 'message')}."]
    if erased.approvals:
        said.append(f"That also erased {count(len(erased.approvals), 'training example')}.")
    if erased.shared:
        said.append(f"Somebody else sent the same words as {erased.shared:,} of them; theirs stay.")
    if own := own_lines(workspace, erased):
        way = "asks the maintainers to take" if workspace.nlu.opens_pull_requests else "now takes"
        said.append(
            f"autolf {way} {count(own, 'line')} out of the assistant's training files. "
            "The history of those files may keep a copy."
        )
    if theirs := peoples_lines(workspace, erased):
        said.append(
            f"People copied {len(theirs):,} of them into the training files, and the maintainers "
            "are asked to remove that."
        )
    said.append(about_models(workspace, erased))
    if backups.elsewhere(workspace):
        said.append("Backups that are kept elsewhere hold your messages until they are deleted.")
    return " ".join(filter(None, said))


def about_models(workspace: Workspace, erased: Erased) -> str:
    if workspace.nlu.is_a_labeler:
        return "The bot's model is trained again without them."
    if not own_lines(workspace, erased):
        return ""
    return (
        "The assistant's next model is trained without them. The one that answers now knows their "
        f"words until it is replaced, and autolf deletes earlier ones within {ROLLBACK_DAYS} days."
    )


def own_lines(workspace: Workspace, erased: Erased) -> int:
    return len(_keys(erased) & _own_keys(workspace))


def peoples_lines(workspace: Workspace, erased: Erased) -> list[Example]:
    return erased_approvals.lines_in_files(workspace.db, list(_keys(erased) - _own_keys(workspace)))


def _keys(erased: Erased) -> set[str]:
    return {key_of(example.text) for example in erased.approvals}


def _own_keys(workspace: Workspace) -> set[str]:
    return erased_approvals.erased_lines(workspace.db) if workspace.nlu.writes_files else set()
