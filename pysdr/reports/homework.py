"""The regression homework's report. Its template holds the code, which runs as it is shown."""

import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from pysdr.descent.gradient import ConvergenceWarning
from pysdr.random.stream import Stream, drawing_from
from pysdr.reports.evidence import LEVEL, change, leaders
from pysdr.reports.output import render, write

SAMPLERS = ("mvrnorm", "rmvnorm")


def homework_report(folder: Path, seed: int, sampler: str) -> str:
    """Do the homework, write its files into ``folder``, and return the main results as text."""
    from pysdr.reports import figures

    def picture(name: str) -> str:
        figures.save(names["figure"], folder / name)
        return name

    names: dict[str, Any] = {}
    tools = {"run": partial(_run, names), "picture": picture, "change": change, "leaders": leaders}
    with figures.standard_style(), drawing_from(Stream()), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # The report stops short on purpose.
        report = render(
            "homework_report", seed=seed, sampler=sampler, level=LEVEL, got=names, **tools
        )
    write(folder / "homework_report.md", report)
    return render("homework_summary", got=names)


def _run(names: dict[str, Any], caller: Callable[[], str]) -> str:
    """Run a block of the template, and return it as Markdown, with what it printed."""
    code, printed = caller(), io.StringIO()
    with redirect_stdout(printed):
        exec(code, names)
    output = f"\n```text\n{printed.getvalue()}```\n" if printed.getvalue() else ""
    return f"```python\n{code}```\n{output}"
