"""The project as its remote has it, in a checkout of autolf's own.

It borrows the maintainer's repository for its objects, remotes and credentials, but has its own
index and files, so their branch, index and working tree are never touched.
"""

import logging
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from bot.nlu.rasa.git import GitFailed, git, git_with_login
from bot.nlu.rasa.settings import RasaSettings
from bot.trackers import Tracker, connect, inert
from labeling.errors import InputError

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
_TITLE = "Update the NLU examples from reviewed messages"


def forge_of(settings: RasaSettings) -> Tracker:
    return connect(settings.forge, settings.api_url or "", settings.repository or "")


class Upstream:
    def __init__(self, project: Path, settings: RasaSettings, folder: Path) -> None:
        self._project = project
        self._settings = settings
        self._remote = settings.remote
        self._base_branch = settings.base_branch
        self._checkout = folder / "upstream"
        self._index = folder / "upstream.index"
        self._lock = FileLock(folder / "upstream.lock")

    @contextmanager
    def current(self) -> Iterator[Path]:
        """The project on the base branch: freshly fetched or, failing that, as last fetched."""
        with self._locked():
            try:
                self._fetch_base()
            except GitFailed as error:
                if not git(self._project, "for-each-ref", _BASE_REF):
                    raise
                _LOG.warning("Reading the project as last fetched: %s", error)
            yield self._check_out()

    def peoples_edits(self) -> str | None:
        return None

    def base_branch(self) -> str:
        if self._base_branch:
            return self._base_branch
        advertised = self._with_remote("ls-remote", "--symref", self._remote, "HEAD")
        if default := re.match(r"ref: refs/heads/(\S+)", advertised):
            return default[1]
        raise GitFailed(f"{self._remote} has no default branch; set base_branch under [rasa]")

    def push(self, change: Callable[[Path], None], message: str) -> bool:
        """Make `BRANCH` one commit on top of the base. False if there is nothing to propose."""
        with self._locked():
            self._fetch_base()
            change(self._check_out())
            self._in_checkout("add", "--all")
            tree = self._in_checkout("write-tree")
            has_changes = tree != self._in_checkout("rev-parse", f"{_BASE_REF}^{{tree}}")
            earlier = self._our_earlier_commit()
            lease = f"--force-with-lease=refs/heads/{BRANCH}:{earlier}"
            if has_changes:
                commit = self._in_checkout("commit-tree", tree, "-p", _BASE_REF, "-m", message)
                self._with_remote("push", lease, self._remote, f"{commit}:refs/heads/{BRANCH}")
            elif earlier:
                # Deleting the branch closes a pull request whose approvals were all taken back.
                self._with_remote("push", lease, self._remote, f":refs/heads/{BRANCH}")
            return has_changes

    def try_pushing(self) -> None:
        """Go through a push as far as the remote's leave to write, and send nothing."""
        with self._locked():
            self._fetch_base()
            self._check_out()
            self.base_branch()
            self._our_earlier_commit()
            refspec = f"+{_BASE_REF}:refs/heads/{BRANCH}"
            self._with_remote("push", "--dry-run", self._remote, refspec)
        url = git(self._project, "ls-remote", "--get-url", self._remote).strip()
        repository = self._settings.repository or ""
        # A folder on this machine may be a mirror of it under any name.
        if ":" in url and not re.search(rf"(?i)[:/]{re.escape(repository)}(\.git)?/?$", url):
            raise GitFailed(
                f"The remote {self._remote} does not lead to {repository}, where the pull request "
                "would be opened; correct remote or repository under [rasa]"
            )

    def git_folders(self) -> list[Path]:
        """Where a fetch and a commit write in the repository."""
        common = self._project / git(self._project, "rev-parse", "--git-common-dir").strip()
        objects = common / "objects"
        return [objects, *filter(Path.is_dir, objects.iterdir()), (common / _BASE_REF).parent]

    def _our_earlier_commit(self) -> str:
        """The tip of the branch, if replacing it loses nobody's work; empty if there is none."""
        if not self._with_remote("ls-remote", self._remote, f"refs/heads/{BRANCH}"):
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
        self._with_remote("fetch", *options, self._remote, f"+{theirs}:{ours}")

    def _with_remote(self, *arguments: str) -> str:
        login = None
        with suppress(InputError):  # reading goes on without a token, if git can
            login = forge_of(self._settings).git_login()
        return git_with_login(login, self._project, *arguments)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """The checkout lasts only while it is used, so it keeps no text that is erased later."""
        with self._lock:
            try:
                yield
            finally:
                if self._lock.lock_counter == 1:
                    self._index.unlink(missing_ok=True)
                    shutil.rmtree(self._checkout, ignore_errors=True)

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


def propose(
    upstream: Upstream, settings: RasaSettings, change: Callable[[Path], None], report: str
) -> str:
    """Returns what was done."""
    forge = forge_of(settings)
    if not upstream.push(change, f"{_TITLE}\n\n{report}"):
        return "The remote has just these examples, so there is no pull request."
    link = forge.open_pull_request(BRANCH, upstream.base_branch(), _TITLE, inert(report))
    return f"{'Opened' if link.created else 'Updated'} the pull request {link.url}"
