import pytest

from tests.benchmarks.__main__ import report
from tests.benchmarks.measure import ratio


def test_a_missed_target_fails_the_run_after_every_line_is_printed(capsys):
    report([ratio("Met", 2, 1, at_most=3)])
    with pytest.raises(SystemExit, match="Targets missed: 1"):
        report([ratio("Slow", 4, 1, at_most=3), ratio("After", 4, 1)])
    assert "After" in capsys.readouterr().out
