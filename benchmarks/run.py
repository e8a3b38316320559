"""Run the benchmarks beside R and the Python peers. It sets up its own environment."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    from tests.environment import CONDA, run

    # R gets OpenBLAS here, which is faster than the reference BLAS that the tests need.
    specs = [*CONDA, "r-fnn", "libblas * *openblas"]
    sys.exit(run("benchmarks", specs, ["-m", "benchmarks.report", *sys.argv[1:]]))
