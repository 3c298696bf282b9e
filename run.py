#!/usr/bin/env python3
"""Runs Radsite from a checkout, in an environment of its own that it keeps up to date.

python3 run.py [--port N]     serve
python3 run.py --lan          serve the local network too
python3 run.py --online       serve players anywhere too, through a tunnel
python3 run.py backup [FILE]  write the database, pictures and secret key to one archive
python3 run.py restore FILE   put a backup in place
python3 run.py new-key        replace a lost secret key
python3 run.py test ...       run the quick tests, or with --all every test
python3 run.py bench ...      run the benchmarks
python3 run.py manage ...     run a Django command
"""

import os
import platform
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
REQUIREMENTS = ROOT / "requirements.txt"
APP_REQUIREMENTS = ROOT / "requirements-app.txt"
INSTALLED = VENV / "installed-requirements.txt"
OLDEST_PYTHON = (3, 11)
CHECKS = {"test": "pytest", "bench": "tests.benchmarks"}


def prepare() -> None:
    # Packages that were installed for one version of Python do not work under another.
    version = f"# Python {sys.version_info.major}.{sys.version_info.minor}\n".encode()
    wanted = version + REQUIREMENTS.read_bytes() + APP_REQUIREMENTS.read_bytes()
    installed = INSTALLED.read_bytes() if PYTHON.exists() and INSTALLED.exists() else b""
    if installed == wanted:
        return
    print("Setting up .venv. This happens once, and takes a minute.", file=sys.stderr)
    if not installed.startswith(version) and Path(sys.prefix).resolve() != VENV.resolve():
        make = (sys.executable, "-m", "venv", "--clear", VENV)
        step("make .venv (on Debian, install python3-venv)", *make)
    install = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", REQUIREMENTS)
    goal = f"install requirements.txt for Python {platform.python_version()}"
    step(f"{goal}. The cause is in pip's message above", PYTHON, *install)
    INSTALLED.write_bytes(wanted)


def step(goal: str, *command: "str | Path") -> None:
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"Could not {goal}.")


def hand_over(*arguments: str) -> None:
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no true exec, and sends Ctrl+C to the child as well.
    try:
        sys.exit(subprocess.run(command, check=False).returncode)
    except KeyboardInterrupt:
        sys.exit(0)


def main(arguments: "list[str]") -> None:
    if sys.version_info[:2] < OLDEST_PYTHON:
        sys.exit("Radsite needs Python 3.11 or newer.")
    prepare()
    if arguments and arguments[0] in CHECKS:
        os.chdir(ROOT)
        hand_over("-m", CHECKS[arguments[0]], *arguments[1:])
    paths = filter(None, [str(ROOT), os.environ.get("PYTHONPATH")])
    os.environ["PYTHONPATH"] = os.pathsep.join(paths)
    hand_over("-P", "-m", "radsite", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
