"""The project as its remote has it, in a checkout of autolf's own.

It borrows the maintainer's repository for its objects, remotes and credentials, but has its own
index and files, so their branch, index and working tree are never touched.
"""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from bot.nlu.rasa.git import GitFailed, git
from bot.nlu.rasa.settings import RasaSettings

BRANCH = "autolf/training-data"

_BASE_REF = "refs/autolf/base"
_BRANCH_REF = "refs/autolf/branch"
_EMAIL = "autolf@localhost"
_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "autolf"), ("EMAIL", _EMAIL))
}

_LOG = logging.getLogger(__name__)


class Upstream:
    def __init__(self, project: Path, settings: RasaSettings, folder: Path) -> None:
        self._project = project
        self._remote = settings.remote
        self._base_branch = settings.base_branch
        self._checkout = folder / "upstream"
        self._index = folder / "upstream.index"
        self._lock = FileLock(folder / "upstream.lock")

    @contextmanager
    def current(self) -> Iterator[Path]:
        """The project on the base branch: freshly fetched or, failing that, as last fetched."""
        with self._lock:
            try:
                self._fetch_base()
            except GitFailed as error:
                if not git(self._project, "for-each-ref", _BASE_REF):
                    raise
                _LOG.warning("Reading the project as last fetched: %s", error)
            yield self._check_out()

    def peoples_edits(self) -> list[str]:
        return []

    def base_branch(self) -> str:
        if self._base_branch:
            return self._base_branch
        advertised = git(self._project, "ls-remote", "--symref", self._remote, "HEAD")
        if default := re.match(r"ref: refs/heads/(\S+)", advertised):
            return default[1]
        raise GitFailed(f"{self._remote} has no default branch; set base_branch under [rasa]")

    def push(self, change: Callable[[Path], None], message: str) -> bool:
        """Make `BRANCH` one commit on top of the base. False if there is nothing to propose."""
        with self._lock:
            self._fetch_base()
            change(self._check_out())
            self._in_checkout("add", "--all")
            tree = self._in_checkout("write-tree")
            has_changes = tree != self._in_checkout("rev-parse", f"{_BASE_REF}^{{tree}}")
            earlier = self._our_earlier_commit()
            lease = f"--force-with-lease=refs/heads/{BRANCH}:{earlier}"
            if has_changes:
                commit = self._in_checkout("commit-tree", tree, "-p", _BASE_REF, "-m", message)
                git(self._project, "push", lease, self._remote, f"{commit}:refs/heads/{BRANCH}")
            elif earlier:
                # Deleting the branch closes a pull request whose approvals were all taken back.
                git(self._project, "push", lease, self._remote, f":refs/heads/{BRANCH}")
            return has_changes

    def _our_earlier_commit(self) -> str:
        """The tip of the branch, if replacing it loses nobody's work; empty if there is none."""
        if not git(self._project, "ls-remote", self._remote, f"refs/heads/{BRANCH}"):
            return ""
        self._fetch(f"refs/heads/{BRANCH}", _BRANCH_REF)
        unmerged = self._in_checkout("log", "--format=%ce", f"{_BASE_REF}..{_BRANCH_REF}")
        if set(unmerged.split()) - {_EMAIL}:
            raise GitFailed(
                f"The branch {BRANCH} has commits that people made, and autolf will not overwrite "
                "them. Merge or close its pull request, and delete the branch."
            )
        return self._in_checkout("rev-parse", _BRANCH_REF)

    def _fetch_base(self) -> None:
        self._fetch(f"refs/heads/{self._base_branch}" if self._base_branch else "HEAD", _BASE_REF)

    def _fetch(self, theirs: str, ours: str) -> None:
        options = ["--no-tags", "--no-write-fetch-head", "--refmap="]
        git(self._project, "fetch", *options, self._remote, f"+{theirs}:{ours}")

    def _check_out(self) -> Path:
        self._checkout.mkdir(exist_ok=True)
        self._in_checkout("read-tree", "--reset", "-u", _BASE_REF)
        self._in_checkout("clean", "-fdx")
        return self._checkout / git(self._project, "rev-parse", "--show-prefix").strip()

    def _in_checkout(self, *arguments: str) -> str:
        return git(
            self._checkout,
            *arguments,
            GIT_DIR=git(self._project, "rev-parse", "--absolute-git-dir").strip(),
            GIT_WORK_TREE=str(self._checkout),
            GIT_INDEX_FILE=str(self._index),
            **_IDENTITY,
        ).strip()
