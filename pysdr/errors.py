"""What a numerical core raises. It sees only arrays, so a public function adds the names."""

from collections.abc import Callable


class NotFiniteError(ValueError):
    """A matrix has a missing or infinite value, found in passing rather than by a second look."""


class ColumnError(ValueError):
    """A fault in some columns. The message has ``{}`` in the place of each one."""

    def __init__(self, message: str, *columns: int) -> None:
        super().__init__(message, *columns)

    def worded(self, name: Callable[[int], str]) -> str:
        message, *columns = self.args
        return str(message.format(*map(name, columns)))

    def __str__(self) -> str:
        return self.worded("column {}".format)
