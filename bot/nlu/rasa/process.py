"""Running the `rasa` command so that nothing it starts outlives its time."""

import os
import re
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from signal import SIGKILL, SIGTERM
from tempfile import TemporaryDirectory

from bot.trackers import TOKEN_VARIABLES

_GRACE_SECONDS = 5
_CAUSE_LENGTH = 600
OUR_SECRETS = ("AUTOLF_", "SLACK_", *TOKEN_VARIABLES.values(), "PGPASSWORD")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_ERROR = re.compile(r"^(?:.* ERROR .*? - |(?=[\w.]+(?:Exception|Error|Invalid\w+): ))", re.M)
_FRAMES = re.compile(r"Traceback \(most recent call last\):\n(?: .*\n)+")
_CAUSED = "\n\nThe above exception was the direct cause of the following exception:\n\n"
_LOGGED_WARNING = re.compile(r"^\S+ \S+ WARNING .*? - (.*)", re.M)
_COMPONENT_STARTS = "Starting to train component"
_WARNING = re.compile(r"UserWarning: (.*(?:\n(?![/\d]|Project validation).*)*)")
_HARMLESS = re.compile("is not used in any|is not found in the NLU")
_DOMAIN_REJECTED = "Using empty domain"
_INVALID = "Project validation completed with errors."

# The first line ends the whole group when autolf's end of the pipe closes, even by SIGKILL.
_SCRIPT = f"""exec 3<&0 0</dev/null
(trap '' TERM; read -r _ <&3; kill -TERM 0; sleep {_GRACE_SECONDS}; kill -KILL 0) &
"""


@dataclass(frozen=True)
class Running:
    process: subprocess.Popen[bytes]
    log: Path

    def output(self) -> str:
        return _COLOUR.sub("", self.log.read_text(encoding="utf-8", errors="replace")).strip()

    def cause_of_failure(self, scrub: Callable[[str], str] = str) -> str:
        """Rasa's last error, which may be followed by much else. `scrub` sees it uncut."""
        output = scrub(self.output())
        warnings = [" ".join(found.split()) for found in _WARNING.findall(output)]
        if rejected := [warning for warning in warnings if _DOMAIN_REJECTED in warning]:
            cause = rejected[0]
        elif errors := list(_ERROR.finditer(output)):
            cause = " ".join([output[errors[-1].end() :], *_behind_last_error(output)])
        elif _INVALID in output:
            # It gives its reasons as warnings, among harmless ones.
            cause = " ".join([_INVALID, *(w for w in warnings if not _HARMLESS.search(w))])
        else:
            cause = output[-_CAUSE_LENGTH:]
        return cause[:_CAUSE_LENGTH] or "it printed nothing"

    def rejected_domain(self) -> bool:
        """Rasa only warns of this, and may go on with an empty domain."""
        return _DOMAIN_REJECTED in self.output()


def _behind_last_error(output: str) -> Iterator[str]:
    """Rasa wraps a component's exception in one that only names the component."""
    before, *errors = _FRAMES.split(output)
    root = None
    for error in reversed(errors[:-1]):
        if not error.endswith(_CAUSED):
            break
        root = error.removesuffix(_CAUSED)
    if root:
        yield f"The cause: {' '.join(root.split())}"
        # A component may log what went wrong, go on, and fail later over something else.
        _, started, since = before.rpartition(_COMPONENT_STARTS)
        if started and (warnings := _LOGGED_WARNING.findall(since)):
            yield f"Rasa's last warning: {warnings[-1]}"


@contextmanager
def running(command: str, arguments: Sequence[str], cwd: Path, log: Path) -> Iterator[Running]:
    """The shell expands `command`, for the sake of `-v "$PWD":/app`, but not the arguments."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(OUR_SECRETS)}
    with TemporaryDirectory(prefix="autolf-") as temporary, log.open("wb") as output:
        # Rasa leaves unpacked models and training data in its temporary folder.
        environment |= {"RASA_TELEMETRY_ENABLED": "false", "TMPDIR": temporary}
        with subprocess.Popen(
            ["/bin/sh", "-c", f'{_SCRIPT}{command} "$@"', "sh", *arguments],
            cwd=cwd,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            start_new_session=True,
        ) as process:
            try:
                yield Running(process, log)
            finally:
                _end_group(process)


def _end_group(process: subprocess.Popen[bytes]) -> None:
    # A container's client passes SIGTERM on; SIGKILL would leave the container running.
    with suppress(ProcessLookupError, subprocess.TimeoutExpired):
        os.killpg(process.pid, SIGTERM)
        process.wait(_GRACE_SECONDS)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, SIGKILL)
