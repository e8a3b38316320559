"""Fill templates, and put finished files in place."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, whose files move into ``folder`` only if the block succeeds.

    Making it first shows that ``folder`` is writable before any work is done.
    """
    if folder.is_file():
        raise NotADirectoryError(errno.ENOTDIR, "it is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".pysdr-", dir=folder) as scratch:
        yield Path(scratch)
        moves = {path: folder / path.name for path in Path(scratch).iterdir()}
        for target in filter(os.path.isdir, moves.values()):
            raise IsADirectoryError(errno.EISDIR, f"{target.name} is a folder")
        for path, target in moves.items():
            path.replace(target)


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
