"""A folder for a submission to run in, with copies of the files beside it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from pysdr.checker.reading import files_below

# Every submission of a class may lie in one folder, so all of it cannot be copied for each.
_MOST_LISTED = 5000
_NAMED_BYTES = 500 * 10**6
_OTHER_BYTES, _OTHER_FILES = 10 * 10**6, 100
_DEPTH = 5  # A path that begins with a few ../ still ends inside the scratch folder.


@contextmanager
def scratch_folder(submission: Path, code: str) -> Iterator[Path]:
    """Copy the files that ``code`` names, then the smallest others. Links would let writes out."""
    beside = submission.absolute().parent
    sizes = {}
    for file in islice(files_below(beside), _MOST_LISTED):
        with suppress(OSError):
            if file.is_file():
                sizes[file] = file.stat().st_size
    ordered = sorted(sizes, key=sizes.__getitem__)
    named = [f for f in ordered if (f.stem if f.suffix == ".py" else f.name) in code]
    # Data are likelier to be read than the next student's code.
    others = sorted(
        set(ordered) - set(named), key=lambda f: (f.suffix == submission.suffix, sizes[f])
    )

    with TemporaryDirectory(prefix="pysdr-", ignore_cleanup_errors=True) as top:
        folder = Path(top, *"_" * _DEPTH)
        folder.mkdir(parents=True)
        for files, room in ((named, _NAMED_BYTES), (others[:_OTHER_FILES], _OTHER_BYTES)):
            for file in files:
                if sizes[file] <= room:
                    room -= sizes[file]
                    with suppress(OSError):
                        copy = folder / file.relative_to(beside)
                        copy.parent.mkdir(parents=True, exist_ok=True)
                        shutil.copyfile(file, copy)
        yield folder
