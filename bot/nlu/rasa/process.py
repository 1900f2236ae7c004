"""Running the `rasa` command so that nothing it starts outlives its time."""

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from signal import SIGKILL, SIGTERM
from tempfile import TemporaryDirectory

_GRACE_SECONDS = 5
_CAUSE_LENGTH = 600
_OUR_SECRETS = ("AUTOLF_", "SLACK_", "GITHUB_TOKEN", "GITLAB_TOKEN", "PGPASSWORD")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_ERROR = re.compile(
    r"^(?:.* ERROR .*? - |(?=[\w.]+(?:Exception|Error|Invalid\w+|InvalidRule): ))", re.M
)

# The first line ends the whole group when autolf's end of the pipe closes, even by SIGKILL.
_SCRIPT = f"""exec 3<&0 0</dev/null
(trap '' TERM; read -r _ <&3; kill -TERM 0; sleep {_GRACE_SECONDS}; kill -KILL 0) &
"""


@dataclass(frozen=True)
class Running:
    process: subprocess.Popen[bytes]
    log: Path

    def cause_of_failure(self) -> str:
        """Rasa's last error, which may be followed by much else."""
        output = _COLOUR.sub("", self.log.read_text(encoding="utf-8", errors="replace")).strip()
        errors = list(_ERROR.finditer(output))
        cause = output[errors[-1].end() :][:_CAUSE_LENGTH] if errors else output[-_CAUSE_LENGTH:]
        return cause or "it printed nothing"


@contextmanager
def running(command: str, arguments: Sequence[str], cwd: Path, log: Path) -> Iterator[Running]:
    """The shell expands `command`, for the sake of `-v "$PWD":/app`, but not the arguments."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(_OUR_SECRETS)}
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
