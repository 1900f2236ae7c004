"""The project's folder, where people may have work in progress.

autolf never commits here, so after the first week the files differ from git's by lines of its
own. It remembers those, to tell them from people's edits.
"""

import difflib
import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from bot.nlu.rasa.git import GitFailed, git
from labeling.atomic import replacing
from storage.rasa import layout
from storage.rasa.assistant import read_assistant
from storage.rasa.saving import Rewrite, announcing

_SUFFIXES = (*layout.YAML_SUFFIXES, ".json")


class WorkingTree:
    def __init__(self, project: Path, config: Path, folder: Path, domain: Path | None) -> None:
        self._project = project
        self._config = project / config
        self._domain = domain
        self._ledger = folder / "written-lines.json"
        self._lock = FileLock(folder / "project.lock")

    @contextmanager
    def current(self) -> Iterator[Path]:
        """The project, which autolf does not edit meanwhile."""
        with self._lock:
            yield self._project

    def peoples_edits(self) -> str | None:
        """Names the training files with uncommitted changes that are not known to be autolf's."""
        with self._lock:
            ours = self._our_lines()
            edited = [name for name in self._changed() if not self._differs_only_by(name, ours)]
            if not edited:
                return None
            said = f"there are uncommitted edits in {', '.join(edited[:5])}"
            if self._ledger.exists() and self._ledger.read_bytes() != _as_stored(ours):
                said += (
                    f" (they may be autolf's own: its record of them, {self._ledger}, is damaged; "
                    "look them over and commit them, and it starts a new one)"
                )
            return said

    def edit(self, change: Callable[[Path], None]) -> None:
        def remember(rewrite: Rewrite) -> None:
            ours.update(_differing(*(_digests(source.stored.encode()) for source in rewrite)))
            with replacing(self._ledger) as ledger:
                ledger.write(_as_stored(ours))

        with self._lock, announcing(remember):
            ours = self._our_lines() if self._changed() else set()
            change(self._project)

    def _watched(self) -> list[Path]:
        domain = read_assistant(self._project, self._domain).domain
        parts = [file.source.path for file in layout.domain_files(domain)]
        # A folder also shows a part that was deleted, but the whole project holds much else.
        if domain and not self._project.is_relative_to(os.path.normpath(domain)):
            parts = [domain]
        watched = [layout.data_path(self._project), self._config, *parts]
        return [Path(os.path.normpath(path)) for path in watched]

    def _changed(self) -> list[str]:
        top = next((f for f in (self._project / "_").parents if (f / ".git").exists()), None)
        if top is None:
            return []
        inside = [str(path) for path in self._watched() if path.is_relative_to(top)]

        def listed(*arguments: str) -> list[str]:
            names = git(self._project, *arguments, "-z", "--", *inside).split("\0")
            return [os.path.relpath(top / n, self._project) for n in names if n.endswith(_SUFFIXES)]

        # A project that merely lies inside some repository is not under version control.
        if not listed("ls-files") or not git(self._project, "rev-list", "--all", "-1"):
            return []
        modified = listed("diff", "HEAD", "--name-only", "--no-relative", "--no-renames")
        new = listed("ls-files", "--full-name", "--others", "--exclude-standard")
        return sorted({*modified, *new})

    def _differs_only_by(self, name: str, ours: set[str]) -> bool:
        try:
            content = git(self._project, "show", f"HEAD:./{name}")
        except GitFailed:
            content = ""  # a new file
        committed = _digests(content.encode(errors="surrogateescape"))
        path = self._project / name
        present = _digests(path.read_bytes()) if path.is_file() else []
        return [x for x in committed if x not in ours] == [x for x in present if x not in ours]

    def _our_lines(self) -> set[str]:
        """Not parsed as JSON, so that what is left of a damaged ledger still counts."""
        stored = self._ledger.read_text("ascii", "replace") if self._ledger.exists() else ""
        return set(re.findall("[0-9a-f]{16}", stored))


def _as_stored(digests: set[str]) -> bytes:
    return json.dumps(sorted(digests)).encode()


def _digests(content: bytes) -> list[str]:
    """Digests, so that the ledger holds no text that a purge would have to find."""
    return [hashlib.blake2b(line, digest_size=8).hexdigest() for line in content.splitlines()]


def _differing(before: list[str], after: list[str]) -> Iterator[str]:
    if before != after:
        for tag, start, end, new_start, new_end in difflib.SequenceMatcher(
            None, before, after
        ).get_opcodes():
            if tag != "equal":
                yield from before[start:end] + after[new_start:new_end]
