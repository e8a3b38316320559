import csv
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from pysdr.commands import main
from tests.checker.expected import CORPUS
from tests.environment import WINDOWS

TRCOR = "trcor <- function(v1, v2) mean(cancor(v1, v2, FALSE, FALSE)$cor^2)\n"
KNN = "def myknn(a, b, y, k): return y[((a[:, None] - b) ** 2).sum(2).argsort()[:, :k]].mean(1)\n"


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(files, *options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content if type(content) is bytes else content.encode())
        return main(["check", ".", *options]), *capsys.readouterr()

    return run


def test_one_file_shows_the_input_in_its_own_language(check):
    wrong = KNN.replace(":k]", ":k + 1]")
    status, out, _ = check({"a.py": wrong})
    call, yours = (
        " ".join(out.split(f"{a}:")[1].split(b)[0].split())
        for a, b in [("input", "yours"), ("yours", "expected")]
    )
    names = {}
    exec(f"import numpy as np\n{wrong}\nassert np.allclose({call}, {yours})", names)
    assert status == 1
    assert "sdr     not defined\n" in out


def test_a_class_gets_a_table_a_csv_and_pages(check, tmp_path):
    files = {"=Zoë.py": KNN, "a/hw.py": KNN, "b/hw.py": "def myknn(a, b, y, k): 1/0", "._x.py": "?"}
    status, out, _ = check(files, "--out", "marks")
    assert status == 1
    assert out.splitlines()[0].split()[:3] == ["file", "sdr", "datacr"]
    assert (tmp_path / "marks/verdicts.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "marks/verdicts.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["myknn"] for row in rows] == ["agrees", "agrees", "fails"]
    assert rows[0]["file"] == "'=Zoë.py"
    assert "ZeroDivisionError" in rows[2]["notes"]
    assert "ZeroDivisionError" in (tmp_path / "marks/b-hw.py.md").read_text(encoding="utf-8")
    assert len(list(tmp_path.glob("marks/*"))) == 4


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", "x = 1", "none of the six"),
        ("a.py", f"# Zoë\n{KNN}".encode("cp1252"), "encoding is not UTF-8 (line 1)"),
        ("a.py", KNN.encode("utf-16-le"), "encoding is not UTF-8"),
        ("a.py", b"#" * 21_000_000, "limit is 20 MB"),
        ("a.ipynb", "[1]", "not a Jupyter notebook"),
        ("a.ipynb", (CORPUS / "r_kernel.ipynb").read_text().replace('"R"', '"julia"'), "julia"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_judged_says_why(check, name, content, cause):
    status, out, _ = check({name: content})
    assert status == 2
    assert cause in out


def test_a_mark_and_windows_line_ends_change_nothing(check, rscript):
    text = (CORPUS / "homework.Rmd").read_text().replace("\n", "\r\n").encode("utf-8-sig")
    assert check({"a.Rmd": text, "b.R": TRCOR.encode("utf-8-sig")})[0] == 0


def test_without_r_the_python_files_are_still_judged(check):
    status, out, err = check({"a.R": TRCOR, "b.R": TRCOR, "c.py": KNN}, "--rscript", "nowhere")
    assert (status, len(err.splitlines())) == (2, 1)
    assert "R was not found" in err
    assert "agrees" in out


@pytest.mark.parametrize("body", ["repeat try(stop())", "Sys.sleep(100)"])
def test_a_function_that_never_ends_costs_only_its_own_verdict(check, rscript, body):
    code = f"sdr <- function(x, y, H = 10, d) {body}\n{TRCOR}"
    status, out, _ = check({"a.R": code}, "--timeout", "2")
    assert status == 1
    assert "sdr     timed out" in out
    assert "trcor   agrees" in out


def test_a_submission_cannot_touch_its_neighbours(check, tmp_path):
    vandal = """if True:
        import pathlib
        for name in ("b.py", "data.txt", "../data.txt"):
            pathlib.Path(name).write_text("gone")"""
    files = {"a.py": f"def myknn(a, b, y, k):\n    {vandal}", "b.py": KNN, "data.txt": "kept"}
    _, out, _ = check({**files, "numpy.py": "raise SystemExit"})
    assert {name: (tmp_path / name).read_text() for name in files} == files
    assert not (tmp_path.parent / "data.txt").exists()
    assert "agrees" in out.splitlines()[2]


def sleepers(tmp_path):
    """A submission that leaves an orphan behind and then hangs; and where both leave their IDs."""
    note = (
        f"import os, time; open({str(tmp_path)!r} + f'/{{os.getpid()}}.pid', 'w'); time.sleep(99)"
    )
    middle = f"import subprocess, sys; subprocess.Popen([sys.executable, '-c', {note!r}])"
    run = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {middle!r}])"
    return f"def trcor(v1, v2):\n    {run}\n    {note}\n"


def assert_all_ended(tmp_path):
    ids = [int(path.stem) for path in tmp_path.glob("*.pid")]
    assert len(ids) == 2
    time.sleep(0.2)
    assert all(psutil.Process(i).status() == "zombie" for i in ids if psutil.pid_exists(i))


def test_the_time_limit_ends_every_child(check, tmp_path):
    assert check({"a.py": sleepers(tmp_path)}, "--timeout", "3")[0] == 1
    assert_all_ended(tmp_path)


@pytest.mark.skipif(WINDOWS, reason="needs POSIX")
def test_ctrl_c_ends_every_child_and_writes_nothing(tmp_path):
    (tmp_path / "a.py").write_text(sleepers(tmp_path))
    start = (
        "import signal; signal.signal(2, signal.default_int_handler); import pysdr.commands as c"
    )
    command = [sys.executable, "-c", f"{start}; c.main()", "check", "a.py", "--out", "marks"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and len(list(tmp_path.glob("*.pid"))) < 2:
            time.sleep(0.05)
        os.kill(process.pid, signal.SIGINT)
    assert process.returncode == 130
    assert not any((tmp_path / "marks").iterdir())
    assert_all_ended(tmp_path)


def test_the_manuals_example(check, rscript):
    page = (CORPUS.parents[2] / "docs" / "checking.md").read_text(encoding="utf-8")
    code, shown = (page.split(start)[1].split("```")[0] for start in ("```r\n", "check knn.R\n"))
    assert check({"knn.R": code})[:2] == (1, shown)
