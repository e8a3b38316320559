import shlex

import pytest
from hypothesis import HealthCheck, settings

from tests.environment import ROOT, WINDOWS, X86
from tests.harness.bridge import R
from tests.harness.ledger import Ledger

shared = {"deadline": None, "database": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("quick", max_examples=40, derandomize=True, **shared)
settings.register_profile("thorough", max_examples=1000, derandomize=False, **shared)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def r(unavailable):
    try:
        return R()
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        fix = "there is no rpy2 for Windows" if WINDOWS else "python tests/run.py installs them"
        return unavailable(f"needs R and rpy2 ({error}); {fix}")


@pytest.fixture(scope="session")
def stock_r(r, unavailable):
    """R with its reference BLAS, whose eigenvector signs mvrnorm follows."""
    if not X86:
        pytest.skip("mvrnorm's signs are R's only on x86")
    blas = r('extSoftVersion()["BLAS"]')[0]
    if any(name in blas.lower() for name in ("openblas", "mkl", "veclib", "accelerate", "flexi")):
        unavailable(f"needs R with the reference BLAS, not {blas}")
    return r


@pytest.fixture(scope="session")
def agree(r, request):
    ledger = Ledger()
    yield ledger.agree
    if request.config.getoption("--parity-table") and not request.session.testsfailed:
        command = shlex.join(["python", "tests/run.py", *request.config.invocation_params.args])
        (ROOT / "tables" / "parity.md").write_text(ledger.table(r, command), encoding="utf-8")
