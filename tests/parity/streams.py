"""Keep the two languages' random streams in step."""

import numpy as np

import pysdr
from pysdr.random.stream import current_stream


def start(r, seed, kind="Rejection"):
    pysdr.set_seed(seed, kind)
    r("set.seed(seed, sample.kind = kind)", seed=seed, kind=kind)


def assert_same_state(r, agree):
    state = current_stream().generator.state["state"]
    # R shows the word 2**31 as NA.
    theirs = np.nan_to_num(r("globalenv()$.Random.seed[-1]"), nan=2**31) % 2**32
    agree("`set_seed`: the state after any calls", [state["pos"], *state["key"]], theirs, 0)
