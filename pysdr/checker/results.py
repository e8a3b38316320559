"""Judgements as lines, a table, ``verdicts.csv`` and feedback pages."""

import csv
import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from pathlib import Path

from pysdr.checker.brief import PARAMETERS
from pysdr.checker.judge import FAULTS, Judgement
from pysdr.reports.output import render, write

_LONGEST_NAME = 50  # Characters, so that even in UTF-8 a page's name fits any file system.


def exit_status(judgements: Sequence[Judgement]) -> int:
    if any(v.status in FAULTS for j in judgements for v in j.verdicts.values()):
        return 1
    return 2 if any(map(problem, judgements)) else 0


def problem(judgement: Judgement) -> str:
    """What is wrong with the file as a whole, if anything."""
    if judgement.problem:
        return f"not judged: {judgement.problem}"
    nothing = all(verdict.status == "not defined" for verdict in judgement.verdicts.values())
    return "it defines none of the six functions" * nothing


def lines(judgement: Judgement) -> Iterator[str]:
    for name, (status, note, details) in judgement.verdicts.items():
        yield printable(f"{name:<7} {status}{': ' * bool(note)}{note}")
        for label, code in details:
            first, later = f"{'':8}{label + ':':<10}", " " * 18
            yield from textwrap.wrap(
                printable(code),
                100,
                initial_indent=first,
                subsequent_indent=later,
                break_on_hyphens=False,
            )
    if problem(judgement):
        yield printable(f"{judgement.path}: {problem(judgement)}")


def table(judgements: Sequence[Judgement]) -> Iterator[str]:
    names = [printable(str(judgement.path)) for judgement in judgements]
    width = max(map(len, ["file", *names])) + 2
    yield f"{'file':<{width}}{''.join(f'{name:<13}' for name in PARAMETERS)}".rstrip()
    for name, judgement in zip(names, judgements, strict=True):
        cells = "".join(f"{verdict.status:<13}" for verdict in judgement.verdicts.values())
        yield f"{name:<{width}}{cells or printable(problem(judgement))}".rstrip()


def write_files(folder: Path, judgements: Sequence[Judgement]) -> None:
    # With a byte-order mark, Excel knows that the file is UTF-8.
    with (folder / "verdicts.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["file", *PARAMETERS, "notes"])
        for judgement in judgements:
            verdicts = judgement.verdicts
            notes = [problem(judgement), *(f"{f}: {v.note}" for f, v in verdicts.items() if v.note)]
            statuses = [verdicts[name].status if verdicts else "" for name in PARAMETERS]
            row = [str(judgement.path), *statuses, " | ".join(filter(None, notes))]
            writer.writerow(re.sub(r"^(?=\s*[-=+@])", "'", printable(cell)) for cell in row)
    for name, judgement in zip(_page_names(judgements), judgements, strict=True):
        # Indented lines are code to Markdown, whatever a submission has put in them.
        body = textwrap.indent(
            "\n".join([printable(str(judgement.path)), "", *lines(judgement)]), "    "
        )
        page = render("feedback", body=body)
        write(folder / name, page)


def printable(text: str) -> str:
    """Keep a submission's text from moving the terminal's cursor, or starting a line."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _page_names(judgements: Sequence[Judgement]) -> Iterator[str]:
    """Name each page for its file's path below the folder that they all share."""
    paths = [judgement.path.absolute().parts for judgement in judgements]
    shared = len(
        list(
            takewhile(
                lambda names: len(set(names)) == 1, zip(*(p[:-1] for p in paths), strict=False)
            )
        )
    )
    taken = set()
    for parts in paths:
        whole = re.sub(r"[^\w. -]", "_", "-".join(parts[shared:])).lstrip(".")
        stem = name = whole if len(whole) <= _LONGEST_NAME else f"{whole[:35]}~{whole[-14:]}"
        for number in count(2):
            if name.casefold() not in taken:
                break
            name = f"{stem} ({number})"
        taken.add(name.casefold())
        yield f"{name}.md"
