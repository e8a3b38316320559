"""Each solution gets exactly its verdicts. --checker-seeds tries that under more seeds."""

import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pysdr.checker.brief import PARAMETERS
from pysdr.checker.checks import runsim
from pysdr.checker.judge import Court
from tests.checker.expected import CORPUS, RIGHT, WRONG


def expected(name):
    return {f: "agrees" if f in RIGHT[name].split() else "not defined" for f in PARAMETERS}


@pytest.fixture(scope="module")
def judged(rscript, request, tmp_path_factory):
    """For each right file and each edit, its verdicts under each seed."""
    paths = {name: CORPUS / name for name in RIGHT}
    for edit in WRONG:
        name, old, new = edit[:3]
        text = (CORPUS / name).read_text(encoding="utf-8")
        assert text.count(old) == 1, edit
        paths[edit] = tmp_path_factory.mktemp("wrong") / name
        paths[edit].write_text(text.replace(old, new), encoding="utf-8")
    courts = [Court(30, rscript, 1 + i) for i in range(request.config.getoption("checker_seeds"))]
    with ThreadPoolExecutor(2) as pool:
        futures = {key: [pool.submit(c.judge, path) for c in courts] for key, path in paths.items()}
    return {key: [future.result().verdicts for future in each] for key, each in futures.items()}


@pytest.mark.parametrize("name", RIGHT)
def test_right(judged, name):
    for verdicts in judged[name]:
        assert {f: v.status for f, v in verdicts.items()} == expected(name), verdicts


@pytest.mark.parametrize("edit", WRONG, ids=lambda edit: f"{edit[0]}: {edit[4]}")
def test_wrong(judged, edit):
    name, _, _, function, feedback = edit
    for verdicts in judged[edit]:
        assert re.match(feedback, f"{verdicts[function].status}: {verdicts[function].note}")
        statuses = {f: v.status for f, v in verdicts.items()} | {function: "agrees"}
        assert statuses == expected(name), verdicts


@pytest.mark.parametrize("name", runsim.STANDARD)
def test_ignoring_any_setting_moves_some_mean_well_past_the_margin(name):
    def shift(case):
        values, other = (
            runsim.reference(**s) for s in (case, case | {name: runsim.STANDARD[name]})
        )
        return abs(values.mean() - other.mean()) / (runsim.MARGIN * values.std() / runsim.NSIM**0.5)

    assert max(map(shift, runsim.CASES)) > 2


def test_a_right_runsim_is_almost_never_failed_by_chance():
    rng = np.random.default_rng(1)
    for case in runsim.CASES:
        means = rng.choice(runsim.reference(**case), (20_000, runsim.NSIM)).mean(axis=1)
        assert all(runsim.plausible(mean, case) for mean in (means.min(), means.max()))
