"""Fill templates, and put finished files in place."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

if TYPE_CHECKING:
    from jinja2 import Environment


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, whose files move into ``folder`` only if the block succeeds.

    Making it first shows that ``folder`` is writable before any work is done.
    """
    # A temporary folder is private, and on Windows its files would stay so after they move.
    scratch = folder / f".pysdr-{uuid4().hex}"
    try:
        if folder.is_file():
            raise NotADirectoryError(errno.ENOTDIR, "it is a file, not a folder")
        scratch.mkdir(parents=True)
        yield scratch
        moves = {path: folder / path.name for path in scratch.iterdir()}
        for target in filter(os.path.isdir, moves.values()):
            raise IsADirectoryError(errno.EISDIR, f"{target.name} is a folder")
        for path, target in moves.items():
            path.replace(target)
    except OSError as error:
        raise OSError(f"cannot write to {folder}: {error.strerror or error}") from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def render(template: str, **values: object) -> str:
    return _templates().get_template(f"{template}.md.jinja").render(values)


def write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("pysdr.reports"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["as"] = format
    return environment
