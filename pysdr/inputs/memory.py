"""Refuse a request that cannot fit, before any of it is allocated."""

_ALWAYS_FITS = 2**27


class TooLargeError(ValueError, MemoryError):
    """A request needs more memory than the machine has free."""


def require_memory(values: float, request: str) -> None:
    """Raise unless this many 8-byte values fit in the memory that is free now."""
    needed = 8 * values
    if needed <= _ALWAYS_FITS:
        return
    import psutil

    free = psutil.virtual_memory().available
    if needed > free:
        raise TooLargeError(
            f"{request} needs about {needed / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB is free"
        )
