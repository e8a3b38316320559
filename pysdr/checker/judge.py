"""Judge one file: each of the six functions, in a process of the file's own."""

import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pysdr.bridge.literals import Notation
from pysdr.bridge.process import Child, EndedError, RemoteError, r_command
from pysdr.checker.brief import PARAMETERS, RUNSIM_HELPERS
from pysdr.checker.checks import CHECKS
from pysdr.checker.reading import Source, UnreadableError, read
from pysdr.checker.scratch import scratch_folder
from pysdr.checker.stand_ins import answer_for
from pysdr.checker.subject import Description, Differs, Style, Subject
from pysdr.random.stream import Stream, drawing_from
from pysdr.simulation.models import NUMERALS

FAULTS = ("differs", "fails", "timed out")
_RUNNERS = Path(__file__).with_name("runners")
_PYTHON = (
    f"import sys; sys.path.append({str(_RUNNERS.parents[2])!r}); "
    "from pysdr.checker.runners.runner import serve; serve()"
)
_MODEL_STYLES = [Style(), Style(models=NUMERALS), Style(models=("1", "2", "3"))]
_MATRIX_STYLES = [Style(), Style(frames=True)]
_LONGEST_MESSAGE = 500


class Verdict(NamedTuple):
    """``details`` are labelled lines of code: the input and both answers."""

    status: str
    note: str = ""
    details: tuple[tuple[str, str], ...] = ()


class Judgement(NamedTuple):
    """A verdict for each function, or else why there is none."""

    path: Path
    verdicts: dict[str, Verdict]
    problem: str = ""


@dataclass(frozen=True)
class Court:
    """What every file is judged under. Setting ``stop`` ends each process at once."""

    timeout: float = 60
    rscript: str | None = None
    seed: int = 1
    stop: threading.Event = field(default_factory=threading.Event)

    def judge(self, path: Path) -> Judgement:
        try:
            source = read(path)
            code = "\n".join(chunk.code for chunk in source.chunks)
            with scratch_folder(path, code) as folder, drawing_from(Stream(self.seed)):
                return Judgement(path, _Trial(self, source, folder).verdicts())
        except (UnreadableError, OSError) as error:
            return Judgement(path, {}, str(error))

    def start(self, language: str, folder: Path) -> Child:
        command = [sys.executable, "-P", "-B", "-c", _PYTHON]
        if language == "R":
            command = r_command(self.rscript, _RUNNERS / "statements.R", _RUNNERS / "runner.R")
        # Several run at once, so each gets one thread. Temporary files go with the folder.
        variables = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        variables |= {"MPLBACKEND": "agg", "LANGUAGE": "en", "PYTHONUTF8": "1"}
        variables |= {"TMPDIR": str(folder.parent)}
        return Child(command, folder, variables, doubles=language == "R", interrupt=self._interrupt)

    def _interrupt(self) -> None:
        if self.stop.is_set():
            raise KeyboardInterrupt


class _Trial:
    def __init__(self, court: Court, source: Source, folder: Path) -> None:
        self._court, self._source, self._folder = court, source, folder
        self._child: Child | None = None
        self._subjects: dict[str, Subject] = {}

    def verdicts(self) -> dict[str, Verdict]:
        verdicts: dict[str, Verdict] = {}
        try:
            for name in PARAMETERS:
                helpers = RUNSIM_HELPERS if name == "runsim" else ()
                faulty = [f for f in helpers if verdicts[f].status in FAULTS]
                faulty = [f for f in faulty if f in self._subjects]
                verdicts[name] = self._runsim(faulty) if faulty else self._verdict(name)
        finally:
            self._close()
        return verdicts

    def _runsim(self, faulty: list[str]) -> Verdict:
        """Charge a mistake to the helper that has it, not to runsim for calling that."""
        helped = self._verdict("runsim", faulty)
        self._close()
        if helped.status == "agrees":
            return Verdict("agrees", f"once given a correct {' and '.join(faulty)}")
        return self._verdict("runsim") if helped.status == "fails" else helped

    def _verdict(self, name: str, replaced: Sequence[str] = ()) -> Verdict:
        try:
            with self._running() as child:
                found = child.request("describe", name)
                if found is None:
                    return Verdict("not defined")
                for helper in replaced:
                    child.request("stand_in", helper)
                return self._best_style(child, name, _description(found))
        except TimeoutError:
            return Verdict("timed out", f"no answer in {self._court.timeout:g} seconds")
        except RemoteError as error:
            return Verdict("fails", _brief(str(error)))
        except (ValueError, TypeError) as error:  # One odd answer must not stop a whole class.
            return Verdict("fails", f"its answer could not be read: {_brief(str(error))}")

    def _best_style(self, child: Child, name: str, description: Description) -> Verdict:
        """Try each way of calling it. If none agrees, report the one that went furthest."""
        answer, attempts = partial(answer_for, dict(self._subjects)), []
        styles = _MODEL_STYLES if "model" in PARAMETERS[name] else _MATRIX_STYLES
        if name == "runsim" and "datacr" in self._subjects:  # It most likely names models alike.
            styles = list(dict.fromkeys([self._subjects["datacr"].style, *styles]))
        for style in styles:
            subject = Subject(child, name, self._source.language, description, style, answer)
            self._subjects.setdefault(name, subject)
            verdict = _examine(subject, self._court.seed)
            attempts.append(((verdict.status == "agrees", subject.calls), verdict, subject))
            if verdict.status == "agrees":
                break
        _, verdict, self._subjects[name] = max(attempts, key=lambda attempt: attempt[0])
        return verdict

    @contextmanager
    def _running(self) -> Iterator[Child]:
        """Yield the process, started again if need be, with a fresh allowance of time."""
        fresh = self._child is None or not self._child.running
        if self._child is None or fresh:
            self._child = self._court.start(self._source.language, self._folder)
        self._child.deadline = time.monotonic() + self._court.timeout
        if fresh:
            try:
                self._child.request("load", self._source.chunks, list(PARAMETERS))
            except RemoteError:
                self._close()
                raise
        yield self._child

    def _close(self) -> None:
        if self._child is not None:
            self._child.close()


def _examine(subject: Subject, seed: int) -> Verdict:
    show = Notation(r=subject.language == "R", digits=8)
    lacking = [name for name in PARAMETERS[subject.name] if name not in subject.names]
    if lacking:
        return Verdict("fails", f"it has no parameter for the brief's {' or '.join(lacking)}")
    try:
        subject.seed(seed)
        CHECKS[subject.name](subject, np.random.default_rng(seed))
    except EndedError:
        raise
    except RemoteError as error:
        description = subject.description
        further = [name for name in description.required if name not in subject.names.values()]
        causes = [
            f"its parameter {name} is not in the brief, and has no default" for name in further
        ]
        note = "; ".join([*causes, _brief(str(error)), *map(_brief, description.problems)])
        return Verdict("fails", note, (("input", show.call(subject.name, [], subject.arguments)),))
    except Differs as difference:
        details = [("input", show.call(subject.name, [], subject.arguments))] * bool(subject.calls)
        if difference.expected is not None:
            details += ("yours", show(difference.yours)), ("expected", show(difference.expected))
        return Verdict("differs", difference.what, tuple(details))
    if subject.style.frames:
        subject.note("it needs data frames")
    return Verdict("agrees", "; ".join(subject.notes))


def _description(found: dict[str, Any]) -> Description:
    """A list of one string arrives as the string, and an empty one as an empty array."""
    lists = {
        k: [v] if isinstance(v, str) else list(v) for k, v in found.items() if k != "takes_more"
    }
    return Description(takes_more=found["takes_more"], **lists)


def _brief(message: str) -> str:
    return " ".join(message.split())[:_LONGEST_MESSAGE]
