import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tiers import first_quick

ROOT = Path(__file__).parents[2]
CORE = {ROOT / "tests/scenarios/core.json"}
OTHERS = set(ROOT.glob("tests/scenarios/*.json")) - CORE
BEHZED = {
    "ruleset": "ground-zero",
    "characters": [{"name": "Behzed", "con": 14, "save": 2}],
    "steps": [{"do": "expose", "level": "moderate", "rounds": 12}],
}


def playtest(*paths):
    command = [sys.executable, ROOT / "manage.py", "playtest", *paths]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("paths", first_quick([CORE, OTHERS]), ids=["core", "others"])
def test_every_scenario_comes_out_as_expected(paths):
    result = playtest(*sorted(paths))
    assert (result.returncode, result.stderr) == (0, "")
    assert len(result.stdout.splitlines()) == sum(len(json.loads(p.read_bytes())) for p in paths)


@pytest.mark.slow
def test_a_key_of_a_ruleset_that_is_not_known_is_refused_by_name(tmp_path):
    level = {"key": "low", "name": "Low", "every": 1, "gain": "1"}
    rules = {"name": "Odd", "mechanic": "dose", "levels": [level]}
    (tmp_path / "odd.json").write_text(json.dumps(rules | {"save_die": "2d6"}))
    given = [rules | {"style": "wild"}, rules | {"levels": [level | {"target": 4}]}, "odd.json"]
    scenarios = [BEHZED | {"ruleset": one, "steps": []} for one in given]
    (tmp_path / "faulty.json").write_text(json.dumps(scenarios))
    lines = playtest(tmp_path / "faulty.json").stdout.splitlines()
    for line, key in zip(lines, ("style", "target", "save_die"), strict=True):
        assert f"does not know: “{key}”" in json.loads(line)["error"]


@pytest.mark.slow
def test_each_faulty_scenario_is_named_and_the_rest_still_play(tmp_path):
    scenarios = [BEHZED | {"dice": {"Behzed": {"save": faces}}} for faces in ([], [13, 4], [21])]
    scenarios += [BEHZED | {"steps": [{"do": "dance"}]}, BEHZED | {"expect": {"clock": 13}}]
    (tmp_path / "faulty.json").write_text(json.dumps(scenarios), encoding="utf-8-sig")
    result = playtest(tmp_path / "faulty.json")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    for line, cause in zip(
        lines, ("missing a d20", "left over", "cannot show 21", "dance"), strict=False
    ):
        assert cause in line["error"]
    assert lines[4]["characters"]["Behzed"]["creep"] == 1
    assert "scenario 5: clock: expected 13, got 12" in result.stderr
    assert result.returncode == 1
