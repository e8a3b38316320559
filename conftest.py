"""What the tests and the docs' examples share."""

import os
import shutil

import pytest

from tests.environment import WINDOWS

os.environ["MPLBACKEND"] = "agg"


def pytest_addoption(parser):
    parser.addoption("--parity-table", action="store_true", help="write tables/parity.md")
    parser.addoption("--checker-seeds", type=int, default=1, help="seeds to judge the corpus under")


@pytest.fixture(scope="session")
def unavailable():
    """Skip where R is optional, and fail in CI, where a skip would hide a fault."""
    return pytest.fail if os.environ.get("CI") == "true" and not WINDOWS else pytest.skip


@pytest.fixture(scope="session")
def rscript(unavailable):
    return shutil.which("Rscript") or unavailable("needs R; python tests/run.py installs it")


@pytest.fixture(autouse=True)
def _examples_that_start_r_need_it(request):
    examples = getattr(getattr(request.node, "dtest", None), "examples", [])
    if any("with R(" in example.source for example in examples):
        request.getfixturevalue("rscript")
