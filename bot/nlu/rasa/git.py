"""Running git unattended."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from bot.logs import redacted
from bot.trackers import GitLogin
from labeling.errors import InputError

_TIMEOUT_SECONDS = 300
_CREDENTIALS_IN_URL = re.compile(r"(?<=://)[^/@\s]+@")
_OTHERS_CHECKOUT = re.compile(r"git config --global --add safe\.directory .+")
_HAD_NO_CREDENTIALS = "terminal prompts disabled"
# printf is built into the shell, so the token is on no command line.
_TOKEN_HELPER = (
    '!f() { test "$1" != get || '
    r"""printf 'username=%s\npassword=%s\n' "$AUTOLF_GIT_USER" "$AUTOLF_GIT_TOKEN"; }; f"""
)


class GitFailed(InputError):
    """The message holds no credentials."""


def git(folder: Path, *arguments: str, **variables: str) -> str:
    """Returns what it printed. Bytes that are not UTF-8 survive as surrogates."""
    return _output(folder, arguments[0], _run(folder, [], arguments, variables))


def git_with_login(login: GitLogin | None, folder: Path, *arguments: str) -> str:
    """Reach a remote with the user's own credentials or, failing that, with the forge's token."""
    own = _run(folder, [], arguments, {})
    if not (own.returncode and login):
        return _output(folder, arguments[0], own)
    # The empty value drops the user's helpers, which would store a token that worked.
    helper = f"credential.{login.site}.helper"
    options = ["-c", f"{helper}=", "-c", f"{helper}={_TOKEN_HELPER}"]
    secrets = {"AUTOLF_GIT_USER": login.user, "AUTOLF_GIT_TOKEN": login.token}
    done = _run(folder, options, arguments, secrets)
    if _HAD_NO_CREDENTIALS.encode() in done.stderr:
        done.stderr += f"The token is given only to {login.site}, where api_url points.".encode()
    elif _HAD_NO_CREDENTIALS.encode() not in own.stderr and own.stderr != done.stderr:
        done.stderr += b"With git's own credentials: " + own.stderr
    return _output(folder, arguments[0], done)


def _run(
    folder: Path, options: Sequence[str], arguments: Sequence[str], variables: dict[str, str]
) -> subprocess.CompletedProcess[bytes]:
    # Without optional locks, even `status` leaves the index alone.
    unattended = {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
    try:
        return subprocess.run(
            ["git", "--literal-pathspecs", *options, *arguments],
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
    except OSError as error:
        raise GitFailed(f"git cannot be run in {folder}: {error}") from None


def _output(folder: Path, command: str, done: subprocess.CompletedProcess[bytes]) -> str:
    if not done.returncode:
        return done.stdout.decode(errors="surrogateescape")
    cause = redacted(_CREDENTIALS_IN_URL.sub("", done.stderr.decode(errors="replace").strip()))
    if exception := _OTHERS_CHECKOUT.search(cause):
        cause = (
            "another user owns the checkout, so git refuses it. Give autolf a clone of its own. "
            f"Or, if that user may run programs as autolf, run `{exception[0]}` as autolf's user"
        )
    raise GitFailed(f"git {command} failed in {folder}: {cause}")
