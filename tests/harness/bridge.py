"""Call R through rpy2, with NumPy and pandas values in and NumPy values out."""

import warnings

import numpy as np
import pandas as pd

from pysdr.testing import RError
from tests.environment import ROOT


class R:
    """``r("sdr(x, y, 10, 2)", x=x, y=y)`` evaluates R code with r_reference/ in scope."""

    def __init__(self):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            from rpy2 import rinterface

            rinterface.initr()
        rinterface.evalr("library(splines)")
        self._r = rinterface
        # Attached packages, but not the workspace, so a checked file cannot mask what this uses.
        self.reference = rinterface.evalr("new.env(parent = parent.env(globalenv()))")
        self._evaluate = rinterface.evalr(
            """local(function(code, values, scope) tryCatch(
                 list(suppressWarnings(eval(parse(text = code), values, scope))),
                 error = conditionMessage), baseenv())"""
        )
        self('icuSetCollate(locale = "en_US")')
        for name in ("sir.R", "kernels.R", "regression.R"):
            path = str(ROOT / "r_reference" / name)
            self("sys.source(path, scope)", path=path, scope=self.reference)

    def __call__(self, code, /, **values):
        return self._to_python(self.keep(code, **values))

    def keep(self, code, /, **values):
        """Evaluate, and leave the result in R to pass to a later call."""
        result = self._evaluate(code, self._to_r(values), self.reference)
        if result.typeof == self._r.RTYPES.STRSXP:
            raise RError(result[0])
        return result[0]

    def frame(self, code):
        """Fetch a data frame, with factors as categoricals."""
        columns = {}
        for name, column in self(
            f"lapply({code}, function(v) list(unclass(v), levels(v), is.ordered(v)))"
        ).items():
            values, levels, ordered = column
            if levels is not None:
                codes = np.nan_to_num(values).astype(int) - 1
                values = pd.Categorical.from_codes(codes, levels, ordered=bool(ordered[0]))
            columns[name] = values
        return pd.DataFrame(columns)

    def _to_r(self, value):
        r = self._r
        if isinstance(value, r.Sexp):
            return value
        if value is None:
            return r.NULL
        if isinstance(value, dict):
            return r.baseenv["list"].rcall(
                [(k, self._to_r(v)) for k, v in value.items()], r.baseenv
            )
        if isinstance(value, pd.DataFrame):
            return self.keep("list2DF(columns)", columns={k: v.array for k, v in value.items()})
        if isinstance(value, pd.Categorical):
            return self.keep(
                "factor(codes, seq_along(levels) - 1, levels, ordered = ordered)",
                codes=value.codes,
                levels=[str(level) for level in value.categories],
                ordered=bool(value.ordered),
            )
        array = np.asarray(value)
        flat = array.ravel("F")
        if array.dtype.kind in "UO":
            vector = r.StrSexpVector([r.NA_Character if pd.isna(v) else v for v in flat.tolist()])
        elif array.dtype.kind == "b":
            vector = r.BoolSexpVector(flat.tolist())
        else:
            vector = r.FloatSexpVector(flat.astype(float).tolist())
        if array.ndim > 1:
            vector.do_slot_assign("dim", r.IntSexpVector(array.shape))
        return vector

    def _to_python(self, value):
        types = self._r.RTYPES
        if value.typeof == types.VECSXP:
            items = [self._to_python(item) for item in value]
            names = self._to_python(self._r.baseenv["names"](value))
            return items if names is None else dict(zip(names, items, strict=True))
        if value.typeof == types.STRSXP:
            return list(value)
        if value.typeof not in (types.REALSXP, types.INTSXP, types.LGLSXP):
            return None
        numbers = self._r.baseenv["as.double"](self._r.baseenv["unclass"](value))
        shape = tuple(value.do_slot("dim")) if "dim" in value.list_attrs() else len(numbers)
        return np.array(numbers, float).reshape(shape, order="F")
