"""Run a test on generated input, from a seed, without touching the caller's stream."""

from collections.abc import Callable
from typing import Any

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.strategies import SearchStrategy

from pysdr.random.stream import Stream, drawing_from
from pysdr.testing.strategies import seeds


def for_all(cases: SearchStrategy[Any], test: Callable[[Any, int], object]) -> None:
    """Call ``test(case, seed)`` as often as hypothesis's profile says; by default, repeatably."""

    @settings(
        deadline=None,
        database=None,
        derandomize=settings.get_current_profile_name() == "default" or settings().derandomize,
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.nested_given],
    )
    @given(cases, seeds)
    def run(case: Any, seed: int) -> None:
        with drawing_from(Stream(seed)):
            test(case, seed)

    run()
