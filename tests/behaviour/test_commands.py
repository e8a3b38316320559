import os
import re
import subprocess
import sys

import numpy as np
import pytest

from pysdr.cli import main
from pysdr.reports import figures, sir
from pysdr.reports.evidence import change, leaders
from tests.environment import ROOT


def test_the_wheel_writes_the_committed_reports_from_an_empty_folder(tmp_path):
    site, folder = tmp_path / "site", tmp_path / "empty"
    folder.mkdir()
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target"]
    subprocess.run([sys.executable, "-m", "pip", *install, site, ROOT], check=True)
    assert (site / "pysdr" / "py.typed").exists()
    # Nothing on the path, so no R; and a locale that cannot write the reports' symbols.
    variables = {
        **os.environ,
        "PYTHONPATH": str(site),
        "PATH": "",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
    }
    for command in (
        [site / "bin" / "pysdr", "tables"],
        [sys.executable, "-m", "pysdr", "homework"],
    ):
        result = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        assert "Wrote to tables" in result.stdout

    committed = {path.name for path in ROOT.glob("tables/*")} - {"parity.md"}
    assert {path.name for path in folder.glob("tables/*")} == committed
    for path in folder.glob("tables/*.md"):
        assert path.read_bytes() == (ROOT / "tables" / path.name).read_bytes(), path.name
        assert set(re.findall(r"\]\((.*?)\)", path.read_text(encoding="utf-8"))) <= committed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "required: command"),
        (["tables", "--nsim", "1"], "nsim must be at least 2; got 1"),
        (["tables", "--nsim", "many"], "invalid number value: 'many'"),
        (["tables", "--nsim", "1e12"], "GB of memory"),
        (["tables", "--seed", "1.5"], "seed must be a whole number"),
        (["tables", "--out", "file"], "it is a file"),
        (["tables", "--out", "file/below"], "cannot write to file/below"),
        (["homework", "--sampler", "other"], "invalid choice"),
        (["homework", "--nsim", "5"], "unrecognized"),
    ],
)
def test_a_bad_option_is_one_line_before_any_work(
    tmp_path, monkeypatch, capsys, arguments, message
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("pysdr.simulation.study.replicate", pytest.fail)
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("error", "status"), [(KeyboardInterrupt, "130"), (OSError(28, "full"), "2")]
)
def test_a_run_that_fails_late_leaves_earlier_files_whole(tmp_path, monkeypatch, error, status):
    def fail(*arguments):
        raise error

    (tmp_path / "table1_p.md").write_text("earlier")
    monkeypatch.setattr(figures, "accuracy", fail)
    with pytest.raises(SystemExit, match=status):
        main(["tables", "--nsim", "2", "--out", str(tmp_path)])
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "table1_p.md": "earlier"
    }


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_shows_only_on_a_terminal(tmp_path, monkeypatch, capsys, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    main(["tables", "--nsim", "2", "--out", str(tmp_path)])
    output = capsys.readouterr()
    assert ("fits" in output.err) == terminal
    assert (tmp_path / "table4_v.md").read_text() in output.out


def test_claims_follow_the_run(tmp_path, monkeypatch):
    """With made-up results that reverse the real ones, the report must say the reverse."""

    def reversed_results(cells, nsim, *arguments, **options):
        rng = np.random.default_rng(1)
        noise = rng.normal(0, 0.01, nsim)
        return {
            c: c.design.model / 5 + c.design.p / 200 + noise + rng.permutation(noise) for c in cells
        }

    monkeypatch.setattr(sir, "run_cells", reversed_results)
    main(["tables", "--out", str(tmp_path)])
    report = (tmp_path / "sir_report.md").read_text(encoding="utf-8")
    assert "Model III is the easiest.\nModel I is the hardest." in report
    assert report.count("the mean rises at each step") == 3
    assert report.count("the differences are within Monte Carlo error") == 9
    assert "falls" not in report
    assert "the most accurate" not in report


def test_a_difference_within_monte_carlo_error_is_not_one():
    a, b = np.random.default_rng(1).normal(size=(2, 100))
    assert [change(a, b), change(a, b + 1), change(a, b - 1), change(a, a)] == [0, 1, -1, 0]
    assert set(leaders({"a": a, "b": b, "c": b - 1})) == {"a", "b"}
