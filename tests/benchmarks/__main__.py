"""Runs the benchmarks named on the command line, or all of them, on a throw-away database."""

import importlib
import os
import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection


def main(wanted):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    # The benchmarks write freely, so they must never see a real database.
    os.environ.pop("DATABASE_URL", None)
    django.setup()
    settings.ALLOWED_HOSTS.append("testserver")
    settings.WHITENOISE_AUTOREFRESH = False
    settings.ROOT_URLCONF = "tests.benchmarks.urls"
    connection.settings_dict["CONN_MAX_AGE"] = 600
    call_command("migrate", verbosity=0)
    names = sorted(
        path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
    )
    if unknown := set(wanted) - set(names):
        sys.exit(f"There is no benchmark “{min(unknown)}”. Choose from: {', '.join(names)}.")
    modules = (importlib.import_module(f"tests.benchmarks.bench_{one}") for one in wanted or names)
    report(line for module in modules for line in module.run())


def report(lines):
    """Prints the lines as they come, and exits with 1 if any of them missed its target."""
    from tests.benchmarks.measure import MISSED  # noqa: PLC0415 (needs django.setup)

    missed = 0
    for line in lines:
        print(line, flush=True)
        missed += MISSED in line
    if missed:
        sys.exit(f"Targets missed: {missed}.")


if __name__ == "__main__":
    main(sys.argv[1:])
