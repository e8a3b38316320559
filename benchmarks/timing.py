"""Time a call, in Python or inside R."""

import time
from functools import cache, partial

from tests.harness.bridge import R

BUDGET = 0.4
r = cache(R)


class InR:
    """R code that R itself times, so that passing data to it costs nothing."""

    def __init__(self, code, **values):
        self._function = r().keep(f"function() {{ {code} }}", **values)

    def timed(self, calls):
        code = "t <- Sys.time(); for (i in 1:calls) f(); as.numeric(Sys.time()) - as.numeric(t)"
        return r()(code, f=self._function, calls=calls)[0]


def timed(function, calls):
    start = time.perf_counter()
    for _ in range(calls):
        function()
    return time.perf_counter() - start


def best_times(contenders):
    """Return each contender's best time for one call, over three rounds of taking turns."""
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(3):
        for name, function in contenders.items():
            if 5 < best[name] < float("inf"):
                continue
            timer = function.timed if isinstance(function, InR) else partial(timed, function)
            time.sleep(0.15)  # BLAS and OpenMP threads spin for a while after the last contender.
            spent = timer(1)
            best[name] = min(best[name], spent)
            while spent < BUDGET / 3:
                calls = int(0.005 / max(best[name], 1e-6)) + 1
                seconds = timer(calls)
                best[name], spent = min(best[name], seconds / calls), spent + seconds
    return best
