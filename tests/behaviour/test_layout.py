"""The rules of CONTRIBUTING.md that a program can check."""

import ast
import re
from collections import Counter

from tests.environment import ROOT

SOURCES = {path: path.read_text(encoding="utf-8") for path in ROOT.glob("pysdr/*/**/*.py")}


def test_imports_run_down_the_table_of_folders():
    guide = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
    order = re.findall(r"^\| `pysdr/(\w+)/`", guide, re.M)
    for path, text in SOURCES.items():
        place = order.index(path.relative_to(ROOT).parts[1])
        assert not set(re.findall(r"^ *from pysdr\.(\w+)", text, re.M)) & set(order[:place]), path


def test_no_two_classes_share_a_name():
    nodes = [node for text in SOURCES.values() for node in ast.walk(ast.parse(text))]
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert names.most_common(1)[0][1] == 1, names.most_common(1)
