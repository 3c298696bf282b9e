"""Chooses how much a run tests. A plain run leaves out the slow tests, and tries fewer examples."""

import gc

import hypothesis
import pytest


def first_quick(values):
    """Returns a test's parameters, of which a plain run tries only the first."""
    first, *others = values
    rows = (value if isinstance(value, tuple) else (value,) for value in others)
    return [first, *(pytest.param(*row, marks=pytest.mark.slow) for row in rows)]


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="Run the slow tests too.")


def runs_slow_tests(config):
    """Whoever asks for tests by their path, name or mark means all that match."""
    has_paths = config.args_source is pytest.Config.ArgsSource.ARGS
    return has_paths or any(map(config.getoption, ("all", "keyword", "markexpr", "lf")))


def pytest_configure(config):
    examples = 60 if runs_slow_tests(config) else 20
    hypothesis.settings.register_profile(
        "seeded", derandomize=True, deadline=None, max_examples=examples, database=None
    )
    hypothesis.settings.load_profile("seeded")


def is_slow(test):
    return bool(test.get_closest_marker("slow")) or "live_server" in test.fixturenames


def pytest_collection_modifyitems(config, items):
    if runs_slow_tests(config):
        # With the slow ones first, no worker is left to finish a long one alone.
        items.sort(key=is_slow, reverse=True)
    else:
        config.hook.pytest_deselected(items=list(filter(is_slow, items)))
        items[:] = [test for test in items if not is_slow(test)]


def pytest_collection_finish():
    # By default, looking for garbage takes a twelfth of a run.
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_terminal_summary(terminalreporter, config):
    if not runs_slow_tests(config):
        terminalreporter.write_line("These were the quick tests. Add --all to run every test.")
