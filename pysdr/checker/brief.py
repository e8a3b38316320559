"""The six functions' parameters as the briefs give them, and how a solution's are matched."""

from collections.abc import Sequence

PARAMETERS = {
    "sdr": ("x", "y", "H", "d"),
    "datacr": ("n", "p", "si", "model", "depend", "v"),
    "trcor": ("v1", "v2"),
    "runsim": ("nsim", "n", "p", "H", "si", "model", "depend", "v"),
    "myknn": ("xtest", "xtrain", "ytrain", "k"),
    "mylm_g": ("x", "y", "delta", "epsilon", "maxitr"),
}
RUNSIM_HELPERS = ("sdr", "datacr", "trcor")


def match(function: str, theirs: Sequence[str]) -> dict[str, str]:
    """Give each of the brief's parameters one of theirs: by name, and the rest by position."""
    spelt = {name.lower().replace("_", "").replace(".", ""): name for name in reversed(theirs)}
    # The brief lets runsim take every argument of its helpers, and d is one.
    known = [*PARAMETERS[function], *"d" * (function == "runsim")]
    matched = {name: name if name in theirs else spelt.get(name.lower(), "") for name in known}
    matched = {name: their for name, their in matched.items() if their}
    ours = [name for name in PARAMETERS[function] if name not in matched]
    return matched | dict(zip(ours, [t for t in theirs if t not in matched.values()], strict=False))
