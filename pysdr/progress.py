"""A progress bar on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 2


@contextmanager
def progress(
    total: int | None, unit: str, quiet_seconds: float | None = QUIET_SECONDS
) -> Iterator[Callable[[int], object]]:
    """Yield a function that counts work done. The bar shows after ``quiet_seconds``, if ever."""
    if quiet_seconds is None:
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=f" {unit}", leave=False, delay=quiet_seconds) as bar:
        yield bar.update
