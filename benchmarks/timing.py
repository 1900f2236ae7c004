"""Stopwatches, and a row of the speed table."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from labeling.examples import Example
from storage.formats.output import write_rows


@dataclass(frozen=True)
class Bench:
    data: Path
    scratch: Path


@dataclass(frozen=True)
class Measure:
    """With a `peer`, the target is a least ratio; without one, a most (or a `least`) in `unit`."""

    work: str
    value: float
    target: float | None = None
    peer: float | None = None
    peer_name: str = ""
    unit: str = "s"
    least: bool = False
    slower: bool = False
    """The peer is a floor, and the target says how many times as long autolf may take."""

    def cells(self) -> list[str]:
        peer = ratio = target = met = ""
        if self.peer is not None:
            times = self.value / self.peer if self.slower else self.peer / self.value
            unit = "× as long" if self.slower else "×"
            peer, ratio = f"{self._shown(self.peer)} ({self.peer_name})", f"{times:.1f}{unit}"
        if self.target is not None:
            if self.peer is not None:
                target = f"{self.target:g}{unit}"
                is_met = times <= self.target if self.slower else times >= self.target
            else:
                target = self._shown(self.target)
                is_met = self.value >= self.target if self.least else self.value <= self.target
            met = "yes" if is_met else "no"
        return [self.work, self._shown(self.value), peer, ratio, target, met]

    def _shown(self, value: float) -> str:
        if self.unit == "s" and value < 0.1:
            return f"{value * 1000:.3g} ms"
        return f"{value:,.0f} {self.unit}" if value >= 100 else f"{value:.3g} {self.unit}"


def seconds(work: Callable[[], object], runs: int = 1) -> float:
    """The median wall-clock time."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def run(module: str, *arguments: object, cwd: Path | None = None) -> None:
    """A whole Python process. The module `bot` is the `autolf` command."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, cwd=cwd)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr}")


def write_examples(examples: Iterable[Example], path: Path) -> None:
    write_rows(({"text": e.text, "intent": e.intent} for e in examples), path, ["text", "intent"])


def megabytes(process: psutil.Process) -> float:
    """Resident now, with its children."""
    family = [process, *process.children(recursive=True)]
    return sum(member.memory_info().rss for member in family) / 1e6


def peak_megabytes(
    *arguments: object, cwd: Path | None = None, stdout: Any = subprocess.DEVNULL
) -> float:
    """Run `autolf`, and watch its memory."""
    command = [sys.executable, "-m", "bot", *map(str, arguments)]
    process, peak = psutil.Popen(command, cwd=cwd, stdout=stdout), 0.0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, megabytes(process))
        time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"{' '.join(command)} failed")
    return peak
