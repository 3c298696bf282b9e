"""What keeps a mechanic's behaviour in its own packages, beyond import-linter's contracts."""

import ast
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from campaigns.core.registry import FEATURES
from rules.mechanics.registry import BUILT_IN_MECHANICS

ROOT = Path(__file__).parents[1]


def names_tested(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Compare | ast.MatchValue):
            yield from (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))


@pytest.mark.parametrize("key", BUILT_IN_MECHANICS)
def test_no_code_or_template_tests_a_mechanics_name(key):
    sources = [path for top in ("rules", "campaigns") for path in (ROOT / top).rglob("*.py")]
    testing = [path for path in sources if key not in path.parts and key in names_tested(path)]
    templates = (ROOT / "templates").rglob("*.html")
    assert testing + [path for path in templates if f'= "{key}"' in path.read_text()] == []


@pytest.mark.parametrize("key", BUILT_IN_MECHANICS)
def test_each_mechanic_has_an_import_contract(key):
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    protected = [contract.get("protected_modules") for contract in contracts["contracts"]]
    assert [f"rules.mechanics.{key}", f"campaigns.mechanics.{key}"] in protected


def test_migrations_import_no_live_code():
    imported = set()
    for path in (ROOT / "campaigns" / "migrations").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    ours = {name for name in imported if name.split(".")[0] in ("campaigns", "radsite", "rules")}
    assert ours == {"campaigns.migrations._upgrades"}


def test_every_feature_is_registered():
    declared = (path.parent.name for path in (ROOT / "campaigns").glob("*/feature.py"))
    assert sorted(FEATURES) == sorted(f"campaigns.{name}.feature" for name in declared)


def test_no_folder_of_source_has_over_20_modules():
    sources = (
        path for top in ("rules", "campaigns", "radsite") for path in (ROOT / top).rglob("*.py")
    )
    # Django keeps all of an app's migrations in one folder.
    modules = Counter(path.parent for path in sources if path.parent.name != "migrations")
    assert [folder for folder, count in modules.items() if count > 20] == []
