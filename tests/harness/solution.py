"""Check someone's own R solution: ``python tests/run.py --r-source FILE``."""

import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import numpy as np

import pysdr
from tests.harness.bridge import R, RError
from tests.harness.briefs import CHECKS, Differs

SECONDS = 120
RUNSIM_NEEDS = ("sdr", "datacr", "trcor")


class Verdict(NamedTuple):
    status: str
    note: str = ""
    details: tuple[str, ...] = ()


class Call:
    """One of the solution's functions, which remembers its last arguments."""

    def __init__(self, r, name):
        self._r, self.name, self.arguments = r, name, ()

    def __call__(self, *arguments):
        self.arguments = arguments
        named = {f"a{i}": value for i, value in enumerate(arguments)}
        return self._r("call_function(name, a, seconds)", name=self.name, a=named, seconds=SECONDS)

    def __str__(self):
        return f"{self.name}({', '.join(map(as_r, self.arguments))})"


def check(r, path):
    """Run the file; return R's errors from doing so, and a verdict for each function."""
    if not r("exists('run_script')")[0]:
        r("sys.source(f, scope)", f=str(Path(__file__).with_name("session.R")), scope=r.reference)
    # Stray bytes from another encoding can only be in comments and strings.
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    problems = r("run_script(text, at, seconds)", text=text, at=str(path.parent), seconds=SECONDS)

    verdicts = {}
    for name in CHECKS:
        if not r("is.function(globalenv()[[name]])", name=name)[0]:
            verdicts[name] = Verdict("not defined")
            continue
        # A mistake is charged to the function that has it, not to runsim for calling that.
        faulty = [f for f in RUNSIM_NEEDS if name == "runsim" and verdicts[f].status in FAULTS]
        for function in faulty:
            r("assign(f, get(f, scope), globalenv()); NULL", f=function, scope=r.reference)
        verdicts[name] = judge(Call(r, name), r)
        if faulty and verdicts[name].status == "agrees":
            verdicts[name] = Verdict("agrees", f"once given a correct {' and '.join(faulty)}")
    return problems, verdicts


FAULTS = ("differs", "fails in R")


def judge(call, r):
    r("set.seed(1)")
    pysdr.set_seed(2)
    try:
        CHECKS[call.name](call, np.random.default_rng(1))
    except RError as error:
        return Verdict("fails in R", str(error), (f"input:    {call}",))
    except Differs as difference:
        what, answer, expected = difference.args
        shown = f"input:    {call}", f"yours:    {as_r(answer)}", f"expected: {as_r(expected)}"
        return Verdict("differs", what, shown)
    return Verdict("agrees")


def as_r(value):
    """Write a value as R code, or describe it if it is too large to read."""
    if isinstance(value, dict):
        return f"list({', '.join(f'{name} = {as_r(item)}' for name, item in value.items())})"
    if isinstance(value, list) and not all(isinstance(item, float | int) for item in value):
        return f"list({', '.join(map(as_r, value))})"
    if value is None:
        return "<not numeric>"
    if isinstance(value, bool | str):
        return f'"{value}"' if isinstance(value, str) else str(value).upper()
    array = np.asarray(value)
    if array.size > 60:
        return f"<{' x '.join(map(str, array.shape))} numbers>"
    text = ", ".join(f"{number:.8g}" for number in array.ravel("F"))
    text = text.replace("nan", "NaN").replace("inf", "Inf")
    text = text if array.size == 1 else f"c({text})"
    return f"matrix({text}, {len(array)})" if array.ndim > 1 else text


def report(r, path):
    """Print the verdicts. Return 1 for a faulty function, 2 for a faulty file, and otherwise 0."""
    problems, verdicts = check(r, path)
    for problem in problems:
        print(f"{path.name} fails in R at {problem}")
    for name, (status, note, details) in verdicts.items():
        print(f"{name:<7} {status}{': ' * bool(note)}{note}")
        for detail in details:
            print(textwrap.fill(detail, 100, initial_indent=" " * 8, subsequent_indent=" " * 18))
    statuses = {verdict.status for verdict in verdicts.values()}
    if statuses.intersection(FAULTS):
        return 1
    return 2 if problems or "agrees" not in statuses else 0


if __name__ == "__main__":
    sys.exit(report(R(), Path(sys.argv[1])))
