import os
import re
import subprocess
import sys
import time

import numpy as np
import pytest
from matplotlib.image import imread
from scipy.stats import t as student

from pysdr.commands import main
from pysdr.reports import comparison, figures
from pysdr.reports.evidence import change, leaders, t_test
from pysdr.reports.output import staging
from tests.environment import CONDA, ROOT, WINDOWS, X86, layout

posix_only = pytest.mark.skipif(WINDOWS, reason="needs POSIX")
QUICK = [sys.executable, "-m", "pysdr", "tables", "--nsim", "2"]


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
        [next(site.glob("bin/pysdr*")), "tables"],
        [sys.executable, "-m", "pysdr", "homework"],
        [sys.executable, "-m", "pysdr", "methods"],
    ):
        result = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        assert "Wrote to tables" in result.stdout

    committed = {path.name for path in ROOT.glob("tables/*")} - {"parity.md"}
    assert {path.name for path in folder.glob("tables/*")} == committed
    for path in folder.glob("tables/*.md"):
        if X86 or path.name != "homework_report.md":  # Elsewhere mvrnorm has other signs.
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
        pytest.param(["tables", "--out", "~nobody0/a"], "home folder", marks=posix_only),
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

    def reversed_results(combinations, nsim, *arguments, **options):
        noise = np.random.default_rng(1).normal(0, 0.01, nsim)
        means = [c.cell.population.model.number / 5 + c.row["p"] / 200 for c in combinations]
        return [mean + np.roll(noise, i) for i, mean in enumerate(means)]

    monkeypatch.setattr(comparison, "run", reversed_results)
    main(["tables", "--out", str(tmp_path)])
    report = (tmp_path / "sir_report.md").read_text(encoding="utf-8")
    assert "Model III is the easiest.\nModel I is the hardest." in report
    assert report.count("the mean rises at each step") == 3
    assert report.count("the differences are within Monte Carlo error") == 9
    assert "falls" not in report


def test_a_difference_within_monte_carlo_error_is_not_one():
    a, b = np.random.default_rng(1).normal(size=(2, 100))
    assert [change(a, b), change(a, b + 1), change(a, b - 1), change(a, a)] == [0, 1, -1, 0]
    assert set(leaders({"a": a, "b": b, "c": b - 1})) == {"a", "b"}


def test_another_console_encoding_and_matplotlibrc(tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nsavefig.dpi: 10\n")
    variables = {**os.environ, "PYTHONIOENCODING": "cp1252", "PATH": ""}
    printed = subprocess.check_output([*QUICK, "--out", "Łódź"], cwd=tmp_path, env=variables)
    assert b"Wrote to" in printed
    assert imread(tmp_path / "Łódź" / "sir_settings.png").shape[1] == 900


@posix_only
def test_a_closed_pipe_ends_quietly_with_the_files_written(tmp_path):
    with subprocess.Popen(QUICK, cwd=tmp_path, stdout=-1, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
    assert (tmp_path / "tables" / "sir_report.md").exists()


@posix_only
def test_sigterm_leaves_nothing_behind(tmp_path):
    with subprocess.Popen([*QUICK[:-1], "1e5", "--out", tmp_path]) as process:
        while process.poll() is None and not any(tmp_path.iterdir()):
            time.sleep(0.02)
        process.terminate()
    assert (process.returncode, list(tmp_path.iterdir())) == (143, [])


def test_files_are_staged_with_their_folders_own_permissions(tmp_path):
    (tmp_path / "plain").mkdir()
    with staging(tmp_path) as scratch:
        assert scratch.stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_the_windows_environment_has_no_rpy2(tmp_path):
    python, _, packages = layout(tmp_path, CONDA, windows=True)
    assert (python.name, set(CONDA) - set(packages)) == ("python.exe", {"rpy2"})


@pytest.mark.parametrize("df", [1, 2, 9, 499, 10**7])
def test_the_t_test_is_students(df):
    assert t_test(student.isf(0.005, df), 1, df) == pytest.approx(0.01, rel=1e-3)


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert f"\n## {capsys.readouterr().out.split()[1]}\n" in (ROOT / "CHANGELOG.md").read_text(
        "utf-8"
    )


def test_the_homeworks_code_prints_what_the_report_shows(tmp_path):
    main(["homework", "--out", str(tmp_path), "--sampler", "rmvnorm"])
    report = (tmp_path / "homework_report.md").read_text(encoding="utf-8")
    code, shown = (
        "".join(re.findall(f"```{kind}\n(.*?)```", report, re.S)) for kind in ("python", "text")
    )
    assert subprocess.check_output([sys.executable, "-Wignore", "-c", code], text=True) == shown
    assert shown.count("As defined: True") == 2
    assert re.findall(r"^## (\w+)", report, re.M) == ["1a", "1b", "1c", "1d", "2a", "2b", "Bonus"]
