"""From Python 3.14 a class's annotations are read late, and see the class's own names first."""

import ast

from tests.server import ROOT


def hidden_names(source):
    for definition in ast.walk(ast.parse(source)):
        if isinstance(definition, ast.ClassDef):
            fields = [line for line in definition.body if isinstance(line, ast.AnnAssign)]
            parts = (part for field in fields for part in ast.walk(field.annotation))
            used = {part.id for part in parts if isinstance(part, ast.Name)}
            yield from used & {field.target.id for field in fields}


def test_no_field_hides_a_name_that_its_class_is_annotated_with():
    assert list(hidden_names("class A:\n    state: state.World")) == ["state"]
    paths = [
        path for top in ("radsite", "campaigns", "rules") for path in (ROOT / top).rglob("*.py")
    ]
    assert [(path, name) for path in paths for name in hidden_names(path.read_bytes())] == []
