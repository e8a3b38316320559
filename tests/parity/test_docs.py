"""The R examples in the docs. Their Python examples run as doctests."""

import ast
import re

import numpy as np

from tests.environment import ROOT


def test_each_r_line_gives_what_its_python_line_gives(stock_r):
    page = (ROOT / "docs" / "from-r.md").read_text(encoding="utf-8")
    pairs = re.findall(r"^\| `([^`]*)` \| `([^`]*)` \|$", page.split("## Differences")[0], re.M)
    assert len(pairs) == page.split("## Differences")[0].count("\n| `")
    names, scope = (
        {},
        stock_r.keep("list2env(as.list(e), parent = globalenv())", e=stock_r.reference),
    )
    exec("from pysdr import *; import numpy as np", names)
    compared = 0
    for r_line, line in pairs:
        theirs = stock_r(
            "v <- eval(str2lang(line), scope); if (is.numeric(v)) v", line=r_line, scope=scope
        )
        statement = ast.parse(line).body[0]
        if isinstance(statement, ast.Expr | ast.Assign):
            exec(f"_ = {line}", names)
        else:
            exec(line, names)
        if theirs is not None:
            np.testing.assert_allclose(names["_"], theirs, rtol=1e-8, err_msg=line)
            compared += 1
    assert compared > len(pairs) / 2


def test_the_readmes_r_prints_what_it_shows(r, monkeypatch):
    monkeypatch.chdir(ROOT)
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    lines = re.search(r"```r\n(.*?)```", readme, re.S)[1].splitlines()
    code = [line[2:] for line in lines if line.startswith("> ")]
    printed = r(
        "capture.output(source(textConnection(code), new.env(), print.eval = TRUE))",
        code=code,
    )
    assert printed == [line for line in lines if not line.startswith("> ")]
    assert all(f"\n{line.removeprefix('[1] ')}\n" in readme for line in printed)
