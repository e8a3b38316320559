"""The committed reports against what the R scripts print."""

import re
import subprocess

import pytest

from pysdr.commands import main
from pysdr.testing import RError
from tests.environment import ROOT


def rscript(r, folder, name, *arguments):
    command = [r("file.path(R.home('bin'), 'Rscript')")[0], ROOT / "r_reference" / name, *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_committed_tables_are_what_r_prints(r, agree, tmp_path):
    theirs = rscript(r, tmp_path, "tables.R")
    ours = "".join(f"{path.read_text()}\n" for path in sorted(ROOT.glob("tables/table*.md")))
    cells = [re.findall(r"(\S+) \((\S+)\)", text) for text in (ours, theirs)]
    assert len(cells[0]) == 36
    for pair in zip(*cells, strict=True):
        agree("`pysdr tables`: cells as printed", *pair, 0)
    assert re.sub(r"\S+ \(\S+\)", "", ours) == re.sub(r"\S+ \(\S+\)", "", theirs)


@pytest.mark.parametrize(("seed", "sampler"), [("1", "mvrnorm"), ("-7", "rmvnorm")])
def test_homework_is_what_r_prints(stock_r, tmp_path, capsys, seed, sampler):
    theirs = rscript(stock_r, tmp_path, "homework.R", seed, sampler)
    main(["homework", "--out", str(tmp_path), "--seed", seed, "--sampler", sampler])
    results = capsys.readouterr().out.splitlines()[:3]
    assert len(set(results)) == 3
    assert set(results) <= set(theirs.splitlines())
    report = (tmp_path / "homework_report.md").read_text(encoding="utf-8")
    coefficients = re.findall(r"-?\d+\.\d{6}\b", theirs[theirs.index("mylm_g") :])
    assert len(coefficients) == 2 * 15 + 2 * 16
    assert set(coefficients) <= set(report.split())


@pytest.mark.parametrize("name", ["tables.R", "homework.R"])
def test_the_scripts_also_run_from_an_r_prompt(r, tmp_path, name):
    path = (ROOT / "r_reference" / name).as_posix()
    code = f"nsim <- 3; source('{path}'); stopifnot(exists('sdr') || exists('myknn'))"
    subprocess.run(["Rscript", "-e", code], cwd=tmp_path, check=True, capture_output=True)


def test_the_reference_refuses_an_unknown_model(r):
    with pytest.raises(RError, match="model must be"):
        r("datacr(model = 7)")
