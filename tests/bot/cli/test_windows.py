import subprocess
import sys

import pytest

AS_ON_WINDOWS = """
import sys
import importlib.metadata, pkgutil, click  # these have their own ways on Windows
sys.platform = "win32"
sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd", "bot.workspace"]))
from bot.cli import main
main()
"""


@pytest.mark.parametrize("arguments", [[], ["--help"], ["serve"], ["demo"]])
def test_on_windows_the_command_says_at_once_what_it_needs(arguments, tmp_path):
    command = [sys.executable, "-c", AS_ON_WINDOWS, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr.startswith("autolf needs Linux, macOS or WSL.")
