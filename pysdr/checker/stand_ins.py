"""Right answers for a faulty helper, in its own style, so that a mistake is counted once."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pysdr.checker.subject import Subject
from pysdr.reduction.sdr import sdr
from pysdr.reduction.trcor import trcor
from pysdr.simulation.datacr import datacr


def answer_for(helpers: Mapping[str, Subject], question: Any) -> Any:
    """Answer a call that the submission's runsim made to one of its ``helpers``."""
    name, given = question
    helper = helpers[name]
    arguments = {ours: given[their] for ours, their in helper.names.items() if their in given}
    arguments = {key: value for key, value in arguments.items() if value is not None}
    parts: dict[str, Any]
    if name == "datacr":
        parts = datacr(**arguments)._asdict()
    else:
        parts = {"answer": sdr(**arguments) if name == "sdr" else trcor(**arguments)}
    if not helper.keys:
        return parts.get("answer", parts)
    whole = dict(helper.whole) if isinstance(helper.whole, dict) else list(helper.whole)
    for part, key in helper.keys.items():
        whole[key if isinstance(whole, dict) else key - 1] = np.asarray(parts[part])
    return whole
