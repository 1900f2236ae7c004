"""Running git unattended."""

import os
import re
import subprocess
from pathlib import Path

from labeling.errors import InputError

_TIMEOUT_SECONDS = 300
_CREDENTIALS_IN_URL = re.compile(r"(?<=://)[^/@\s]+@")


class GitFailed(InputError):
    """The message is git's own, without credentials."""


def git(folder: Path, *arguments: str, **variables: str) -> str:
    """Returns what it printed. Bytes that are not UTF-8 survive as surrogates."""
    # Without optional locks, even `status` leaves the index alone.
    unattended = {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
    try:
        done = subprocess.run(
            ["git", "--literal-pathspecs", *arguments],
            cwd=folder,
            env=os.environ | unattended | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            # With no terminal, ssh fails rather than waits for a passphrase.
            start_new_session=True,
        )
    except subprocess.TimeoutExpired:
        raise GitFailed(f"git {arguments[0]} did not end in {_TIMEOUT_SECONDS} s") from None
    if done.returncode:
        cause = _CREDENTIALS_IN_URL.sub("", done.stderr.decode(errors="replace").strip())
        raise GitFailed(f"git {arguments[0]} failed in {folder}: {cause}")
    return done.stdout.decode(errors="surrogateescape")
