"""Put the user's own row and column names into a core's error."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from pysdr.errors import ColumnError, NotFiniteError
from pysdr.inputs.labels import column_name
from pysdr.inputs.numeric import as_floats, require_finite


@contextmanager
def naming(value: object, name: str) -> Iterator[None]:
    """Reword errors about the matrix that the user passed as ``name``."""
    try:
        yield
    except ColumnError as error:
        raise ValueError(error.worded(partial(column_name, value))) from None
    except NotFiniteError:
        try:
            require_finite(as_floats(value, name), value, name)
        except ValueError as named:
            raise named from None
        raise
