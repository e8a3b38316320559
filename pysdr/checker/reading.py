"""Find submissions, and take the code out of each format."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pysdr.checker.brief import PARAMETERS

SUFFIXES = (".r", ".rmd", ".qmd", ".py", ".ipynb")
LARGEST_FILE = 20 * 10**6  # Notebooks hold their pictures.
_NOT_SUBMITTED = {"__MACOSX", "__pycache__", "venv", "renv", "site-packages"}
_NOT_RUN = re.compile(r"\beval\s*=\s*(F|FALSE|False)\b|^#\|\s*eval:\s*false", re.M)


class UnreadableError(Exception):
    """Why a file cannot be judged at all."""


class Chunk(NamedTuple):
    """Code whose line ``first`` is called "``place`` ``first``" in a message."""

    code: str
    place: str = "line"
    first: int = 1


class Source(NamedTuple):
    language: str
    chunks: list[Chunk]


def find(paths: Iterable[Path]) -> list[Path]:
    """Each file that is named, and the submissions below each folder, once."""
    found: dict[str, Path] = {}
    for path in paths:
        below = (file for file in files_below(path) if file.suffix.lower() in SUFFIXES)
        for file in sorted(below) if path.is_dir() else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def files_below(folder: Path) -> Iterator[Path]:
    """Leave out what editors, archivers and package managers put there."""
    for root, folders, files in os.walk(folder):
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in _NOT_SUBMITTED)
        yield from (Path(root, name) for name in sorted(files) if name[0] != ".")


def read(path: Path) -> Source:
    suffix = path.suffix.lower()
    if not path.is_file():
        raise UnreadableError("there is no such file")
    if suffix not in SUFFIXES:
        raise UnreadableError("it is not an .R, .Rmd, .qmd, .py or .ipynb file")
    try:
        if (size := path.stat().st_size) > LARGEST_FILE:
            raise UnreadableError(f"its size is {size / 1e6:,.1f} MB, and the limit is 20 MB")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UnreadableError(error.strerror) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UnreadableError(f"its encoding is not UTF-8 (line {line}); save it so") from None
    if "\0" in text:
        raise UnreadableError("its encoding is not UTF-8 (it has zero bytes); save it so")
    if suffix == ".ipynb":
        return _notebook(text)
    if suffix in (".rmd", ".qmd"):
        return _markdown(text)
    return Source("R" if suffix == ".r" else "Python", [Chunk(text)])


def _markdown(text: str) -> Source:
    from markdown_it import MarkdownIt

    # As for knitr, a chunk counts wherever it stands: indented, or inside HTML.
    parser = MarkdownIt("commonmark", {"html": False}).disable(["code", "inline"])
    chunks: dict[str, list[Chunk]] = {"R": [], "Python": []}
    for token in parser.parse(text):
        header = re.match(r"\s*\{\s*(r|python)\s*[\s,}]", token.info, re.I)
        if token.type == "fence" and header and token.map:
            same = chunks[header[1].title()]
            # What is shown but not run goes first, so that it counts only if nothing replaces it.
            at = 0 if _NOT_RUN.search(f"{token.info}\n{token.content}") else len(same)
            same.insert(at, Chunk(token.content, "line", token.map[0] + 2))

    def definitions(language: str) -> int:
        code = "\n".join(chunk.code for chunk in chunks[language])
        return sum(bool(re.search(rf"def +{f}\b|\b{f} *(<-|=)", code)) for f in PARAMETERS)

    language = max(chunks, key=lambda name: (definitions(name), len(chunks[name])))
    return Source(language, chunks[language])


def _notebook(text: str) -> Source:
    import nbformat

    try:
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
        about = notebook.metadata
        kernel = {**about.get("language_info", {}), **about.get("kernelspec", {})}
        name = str(kernel.get("language") or kernel.get("name") or "python").lower()
        cells = [(i, c.source) for i, c in enumerate(notebook.cells, 1) if c.cell_type == "code"]
    except (ValueError, TypeError, AttributeError, KeyError, nbformat.ValidationError):
        raise UnreadableError("it is not a Jupyter notebook") from None
    if name not in ("r", "ir") and "python" not in name:
        raise UnreadableError(f"its kernel is {name}, not R or Python")
    # Most cell magics turn a cell into another language.
    ours = [(i, code) for i, code in cells if not re.match(r"\s*%%(?!time|capture)", code)]
    chunks = [Chunk(code.replace("\r\n", "\n"), f"cell {i}, line") for i, code in ours]
    return Source("Python" if "python" in name else "R", chunks)
