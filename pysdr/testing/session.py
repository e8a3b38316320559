"""``R``: a process of R, to call from Python."""

import os
import time
from pathlib import Path
from typing import Any, Self

from pysdr.bridge.process import Child, RemoteError, r_command


class RError(Exception):
    """An error in R, with R's message."""


class R:
    """A fresh R process that has sourced only these files. Use it in a ``with`` block.

    Numbers pass bit for bit. An array is a vector or a matrix, a categorical is a factor, and a
    dict is a named list. From R, a vector of length 1 is a scalar.

    Parameters
    ----------
    *files : path
        R scripts, in UTF-8.
    rscript : path, optional
        The ``Rscript`` of R 4.0 or later; by default the one on PATH.
    timeout : float, optional
        Seconds that a call may take. Past that, R is ended, with a `TimeoutError`.

    Examples
    --------
    >>> with R() as r:
    ...     r.call("median", [1, 2, 10]), r.eval("nrow(x)", x=[[1, 2], [3, 4], [5, 6]])
    (2.0, 3)
    """

    def __init__(
        self,
        *files: str | os.PathLike[str],
        rscript: str | os.PathLike[str] | None = None,
        timeout: float | None = None,
    ) -> None:
        paths = [Path(file).resolve(strict=True) for file in files]
        self._timeout = float("inf") if timeout is None else timeout
        self._child = Child(r_command(rscript))
        try:
            for path in paths:
                self._request("source", str(path))
        except BaseException:
            self.close()
            raise

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call the R function ``name``, which may be ``"package::name"``."""
        return self._request("call", name, [*[""] * len(args), *kwargs], *args, *kwargs.values())

    def eval(self, code: str, /, **values: Any) -> Any:
        """Run R code that can see ``values``. What else it assigns stays for later calls."""
        return self._request("eval", code, values)

    def close(self) -> None:
        """End R, and all that it started."""
        self._child.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _request(self, operation: str, *arguments: Any) -> Any:
        self._child.deadline = time.monotonic() + self._timeout
        try:
            return self._child.request(operation, *arguments)
        except RemoteError as error:
            raise RError(str(error)) from None
        except TimeoutError:
            raise TimeoutError(f"R gave no answer in {self._timeout:g} seconds") from None
