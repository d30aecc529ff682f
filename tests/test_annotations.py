"""From Python 3.14 on, annotations are evaluated late, when a class's own names hide its module's."""

import ast
from pathlib import Path

ROOT = Path(__file__).parent.parent


def hidden_names(cls):
    fields = [node for node in cls.body if isinstance(node, ast.AnnAssign)]
    own = {field.target.id for field in fields} | {getattr(node, "name", None) for node in cls.body}
    used = (node for field in fields for node in ast.walk(field.annotation))
    return [f"{cls.name}: {node.id}" for node in used if isinstance(node, ast.Name) and node.id in own]


def test_no_annotation_of_a_field_uses_a_name_that_its_class_defines():
    trees = (ast.parse(path.read_bytes()) for top in ("game", "net") for path in (ROOT / top).rglob("*.py"))
    classes = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    assert not [name for cls in classes for name in hidden_names(cls)]
