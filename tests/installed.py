"""`make wheel-check`: a plain install is small and works, with no checkout in reach.

The wheel goes into a new environment, as a user's would. The git URL installs the last commit,
and borrows that environment's libraries to save a minute. So that no extra goes undeclared, the
wheel's imports are compared with its metadata.
"""

import ast
import json
import os
import re
import subprocess
import sys
import venv
import zipfile
from importlib.metadata import PathDistribution, distributions, packages_distributions
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from labeling.extras import EXTRAS
from tests.support import ROOT

PACKAGES = ("bot", "labeling", "storage")
MOST_MEGABYTES = 750
# Installed by a declared library as a part of itself.
PARTS = {"slack-sdk": "slack-bolt", "distributed": "dask"}
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
    "AUTOLF_LOG": "warning",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "NO_PROXY": "127.0.0.1,localhost",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
}


def run(*command, cwd):
    done = subprocess.run(
        command, cwd=cwd, env=ENVIRONMENT, check=True, stdout=subprocess.PIPE, text=True
    )
    return done.stdout


def pip(*arguments, cwd):
    run(sys.executable, "-m", "pip", *arguments, "--quiet", cwd=cwd)


def imported_names(archive):
    for name in archive.namelist():
        for node in ast.walk(ast.parse(archive.read(name))) if name.endswith(".py") else ():
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def check_contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        tracked = set(run("git", "ls-files", *PACKAGES, cwd=ROOT).splitlines())
        missing = {name for name in tracked - set(archive.namelist()) if (ROOT / name).exists()}
        assert not missing, f"not in the wheel: {sorted(missing)}"

        [info] = (path for path in zipfile.Path(archive).iterdir() if "dist-info" in path.name)
        requirements = map(Requirement, PathDistribution(info).requires)
        declared = {
            canonicalize_name(needed.name)
            for needed in requirements
            if not needed.marker or any(needed.marker.evaluate({"extra": e}) for e in EXTRAS)
        }
        declared |= {part for part, whole in PARTS.items() if whole in declared}
        providers = packages_distributions()
        undeclared = {
            name
            for name in set(imported_names(archive)) - sys.stdlib_module_names - set(PACKAGES)
            if not declared & set(map(canonicalize_name, providers.get(name, [])))
        }
    assert not undeclared, f"imported, but no declared dependency: {sorted(undeclared)}"


def install(source, folder, libraries=None):
    """Returns the folder of the installed packages. `libraries` is such a folder to borrow from."""
    venv.create(folder, symlinks=True, with_pip=not libraries)
    python = folder / "bin/python"
    options = ["--root-user-action=ignore", *(["--no-deps"] if libraries else [])]
    pip("--python", python, "install", *options, source, cwd=folder)
    [site] = folder.glob("lib/*/site-packages")
    if libraries:
        (site / "libraries.pth").write_text(str(libraries))
    for package in PACKAGES:
        origin = run(python, "-c", f"import {package} as it; print(it.__file__)", cwd=folder)
        assert Path(origin).is_relative_to(site), origin
    return site


def check_small(folder, site):
    """Returns the megabytes that the environment takes on disk."""
    installed = {canonicalize_name(found.name) for found in distributions(path=[str(site)])}
    optional = {Requirement(line).name for extra in EXTRAS.values() for line in extra.values()}
    assert "numpy" in installed and not installed & optional, sorted(installed)
    megabytes = sum(path.lstat().st_blocks for path in folder.rglob("*")) * 512 / 1e6
    assert megabytes <= MOST_MEGABYTES, f"a plain install takes {megabytes:.0f} MB"
    return megabytes


def check_reports(folder):
    text = "The app crashes with a KeyError whenever I save a file. It worked before the update."
    dialogs = folder / "dialogs.jsonl"
    dialogs.write_text(json.dumps({"id": "a", "messages": [{"author": "ana", "text": text}]}))
    report = json.loads(run(folder / "bin/autolf", "reports", dialogs, cwd=folder))
    assert report["is_bug"], report


def check_demo(folder):
    command = [folder / "bin/autolf", "demo"]
    with subprocess.Popen(
        command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", demo.stdout.readline())
            assert address, "the demo printed no address"
            with build_opener(ProxyHandler({})).open(address[0]) as page:
                assert b"<html" in page.read()
        finally:
            demo.terminate()
    assert demo.returncode == 0


def check_simulate(folder, site):
    sample = site / "bot/sandbox/sample"
    traffic = folder / "traffic.jsonl"
    traffic.write_text("".join((sample / "queries.jsonl").read_text().splitlines(True)[:40]))
    arguments = [traffic, "--train", sample / "nlu.yml", "--reads", "10"]
    printed = run(folder / "bin/autolf", "simulate", *arguments, cwd=folder)
    counts = json.loads(printed.splitlines()[-1])
    assert (counts["logged"], counts["read"]) == (40, 10) and counts["approved"], counts


def main():
    with TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        pip("wheel", "--no-deps", "--wheel-dir", scratch, ROOT, cwd=scratch)
        [wheel] = scratch.glob("*.whl")
        check_contents(wheel)
        print("The wheel holds every file, and declares every library that it imports.")
        plain = install(wheel, scratch / "wheel")
        megabytes = check_small(scratch / "wheel", plain)
        check_reports(scratch / "wheel")
        print(f"A plain install takes {megabytes:.0f} MB, has no extra, and finds a bug report.")
        from_git = install(f"git+{ROOT.as_uri()}", scratch / "git", libraries=plain)
        for label, site in (("wheel", plain), ("git", from_git)):
            check_demo(scratch / label)
            check_simulate(scratch / label, site)
            print(f"Installed from {label}: demo and simulate work.", flush=True)


if __name__ == "__main__":
    main()
