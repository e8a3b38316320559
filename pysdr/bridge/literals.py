"""Write a value as R or as Python, so that a reader can paste it."""

import json
import keyword
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from pysdr.inputs.frames import is_frame
from pysdr.inputs.numeric import is_categorical, is_missing


class Notation:
    """How values look in one language. An array of over ``most`` values is only described."""

    def __init__(self, *, r: bool, digits: int | None = None, most: int = 100) -> None:
        self._r, self._digits, self._most = r, digits, most

    def call(self, name: str, arguments: Any, named: Mapping[str, Any] | None = None) -> str:
        equals = " = " if self._r else "="
        pairs = [f"{key}{equals}{self(value)}" for key, value in (named or {}).items()]
        return f"{name}({', '.join([*map(self, arguments), *pairs])})"

    def __call__(self, value: Any) -> str:
        if value is None:
            return "NULL" if self._r else "None"
        if hasattr(value, "_asdict"):
            value = value._asdict()
        if is_frame(value):
            columns = {str(name): column for name, column in value.items()}
            return self._named(columns, "data.frame" if self._r else "pd.DataFrame")
        if isinstance(value, Mapping):
            return self._named(value, "list" if self._r else "")
        if is_categorical(value):
            factor = getattr(value, "array", value)
            parts = np.asarray(factor), np.asarray(factor.categories)
            return self.call("factor" if self._r else "pd.Categorical", parts)
        if isinstance(value, list | tuple) and not all(map(np.isscalar, value)):
            inside = self.call("list", value[: self._most])
            return inside if self._r else f"[{inside[5:-1]}]"
        return self._array(np.asarray(value))

    def _named(self, items: Mapping[Any, Any], maker: str) -> str:
        if self._r:
            return self.call(maker, [], {self._r_name(str(k)): v for k, v in items.items()})
        inside = "{" + ", ".join(f"{key!r}: {self(item)}" for key, item in items.items()) + "}"
        return f"{maker}({inside})" if maker else inside

    @staticmethod
    def _r_name(name: str) -> str:
        plain = re.fullmatch(r"[A-Za-z][\w.]*", name) and not keyword.iskeyword(name)
        return name if plain else json.dumps(name, ensure_ascii=False)

    def _array(self, array: Any) -> str:
        if not array.ndim:
            return self._scalar(array.item())
        if array.size > self._most:
            return f"<{' x '.join(map(str, array.shape))} values>"
        if not self._r:
            return f"np.array({self._nested(array.tolist())})"
        flat = f"c({', '.join(map(self._scalar, array.ravel('F').tolist()))})"
        if array.ndim > 2:
            return f"array({flat}, c{array.shape})"
        return f"matrix({flat}, {len(array)})" if array.ndim == 2 else flat

    def _nested(self, items: Any) -> str:
        if not isinstance(items, list):
            return self._scalar(items)
        return f"[{', '.join(map(self._nested, items))}]"

    def _scalar(self, value: Any) -> str:
        if isinstance(value, bool):
            return str(value).upper() if self._r else str(value)
        if isinstance(value, float) and not np.isfinite(value):
            text = str(value).replace("inf", "np.inf").replace("nan", "np.nan")
            return text.replace("np.inf", "Inf").replace("np.nan", "NaN") if self._r else text
        if is_missing(value):
            return "NA" if self._r else "None"
        if isinstance(value, float) and self._digits:
            return f"{value:.{self._digits}g}"
        return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)
