"""The harness can fail, blames the right function, and passes what is correct."""

import subprocess
import sys

import numpy as np
import pytest

from tests.environment import ROOT
from tests.harness import solution
from tests.harness.ledger import Ledger

REFERENCE = "".join((ROOT / "r_reference" / name).read_text() for name in ("sir.R", "regression.R"))

MISTAKES = {
    "slice means of X": ("sdr", "colMeans(z[slice", "colMeans(x[slice"),
    "no back-transformation": ("sdr", "orient(root %*% eta", "orient(eta"),
    "smallest eigenvectors": ("sdr", "vectors[, 1:d,", "vectors[, p + 1 - 1:d,"),
    "no centring": ("sdr", "sweep(x, 2, colMeans(x))", "x"),
    "slices of equal width": ("sdr", "ceiling(rank(y) * H / length(y))", "cut(y, H)"),
    "not divided by k": ("trcor", " / ncol(v1)", ""),
    "square root": ("trcor", "sum(diag(P1 %*% P2)) / ncol(v1)", "sqrt(sum(P1 * P2) / ncol(v1))"),
    "si as a variance": ("datacr", "si * rnorm(n)", "sqrt(si) * rnorm(n)"),
    "Cholesky factor transposed": (
        "datacr",
        'chol(v^abs(outer(1:p, 1:p, "-")))',
        "t(chol(toeplitz(v^(1:p - 1))))",
    ),
    "wrong formula": ("datacr", "(x[, 2] + 1)^2", "(x[, 2] + 1.5)^2"),
    "wrong trueb": ("datacr", "cbind(c(1, 1, zeros))", "cbind(c(1, 0, zeros))"),
    "H not passed on": ("runsim", "data$y, H,", "data$y, 10,"),
    "depend not passed on": ("runsim", "model, depend, v)\n    B", "model)\n    B"),
    "Manhattan distance": (
        "myknn",
        "(xtrain[, j] - xtest[i, j])^2",
        "abs(xtrain[, j] - xtest[i, j])",
    ),
    "k too large by one": ("myknn", "[1:k]", "[1:(k + 1)]"),
    "nearest skipped": ("myknn", "[1:k]", "[1:k + 1]"),
    "squared step length": ("mylm_g", "sqrt(sum(step^2))", "sum(step^2)"),
    "intercept added": ("mylm_g", "x <- as.matrix(x)\n  beta", "x <- cbind(1, x)\n  beta"),
}


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "my solution.R"
        path.write_bytes(text.encode(encoding))
        return path

    return save


def statuses(verdicts):
    return {name: verdict.status for name, verdict in verdicts.items()}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_charged_to_its_function_alone(r, saved, mistake):
    function, right, wrong = MISTAKES[mistake]
    assert REFERENCE.count(right) == 1
    problems, verdicts = solution.check(r, saved(REFERENCE.replace(right, wrong)))
    assert not problems
    assert statuses(verdicts) == {**dict.fromkeys(verdicts, "agrees"), function: "differs"}


def test_another_style_passes(r):
    assert solution.report(r, ROOT / "tests" / "harness" / "other_style.R") == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_file_as_students_save_it(r, saved, capfd, encoding):
    script = f"""# Café
        install.packages("MASS"); rm(list = ls()); x11(); {REFERENCE}
        print("noise"); message("noise"); hist(rnorm(9)); View(iris); sink(tempfile())
        quit(save = "no"); stop("not reached")"""
    path = saved(script.replace("\n", "\r\n"), encoding)
    assert solution.report(r, path) == 0
    output = capfd.readouterr()
    assert (output.out.count("agrees"), len(output.out.splitlines()), output.err) == (6, 6, "")
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("script", "status", "expected"),
    [
        ("library(nosuch)\n" + REFERENCE, 2, ["at line 1: there is no package", "mylm_g  agrees"]),
        ("sdr <- function(x {", 2, ["line 1:19: unexpected '{'", "sdr     not defined"]),
        ("x <- 1", 2, ["myknn   not defined"]),
        ("trcor <- function(a, b) nosuch::f(a)", 1, ["trcor   fails in R: there is no package"]),
        ("trcor <- function(a, b) quit()", 1, ["fails in R: it calls quit()"]),
        ("trcor <- function(a, b) repeat {}", 1, ["fails in R: reached elapsed time limit"]),
        ("trcor <- function(a, b) NULL", 1, ["trcor   differs: the shape", "<not numeric>"]),
        ("trcor <- function(a, b) 'one'", 1, ["trcor   differs: the shape"]),
        ("trcor <- function(a, b) NA", 1, ["is not finite"]),
        ("datacr <- function(...) 1:3", 1, ["datacr  differs: the result is not list"]),
    ],
    ids=range(10),
)
def test_trouble_is_reported_in_rs_words(r, saved, capsys, monkeypatch, script, status, expected):
    monkeypatch.setattr(solution, "SECONDS", 1 if "repeat" in script else solution.SECONDS)
    assert solution.report(r, saved(script)) == status
    output = capsys.readouterr().out
    assert all(text in output for text in expected), output


def test_the_input_shown_reproduces_the_answer_shown(r, saved):
    _, verdicts = solution.check(r, saved(REFERENCE.replace("[1:k]", "[1:k + 1]")))
    call, _, expected = (detail.split(":", 1)[1] for detail in verdicts["myknn"].details)
    np.testing.assert_allclose(r(call), r(expected), rtol=1e-7)


@pytest.mark.usefixtures("r")
def test_exit_status_of_the_command(saved):
    command = [sys.executable, "-m", "tests.harness.solution", saved("trcor <- function(a, b) 2")]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 1
    assert "trcor   differs" in result.stdout
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("ours", [[1, 2 + 1e-8], [1, np.nan], [[1, 2]], [1, np.inf]])
def test_the_parity_comparison_can_fail(ours):
    with pytest.raises(AssertionError):
        Ledger().agree("name", ours, [1, 2], 1e-9)
