"""What the briefs fix about each function, and nothing that they leave open.

A check raises `Differs` at the first case that a solution fails. Small cases come first, so that
the one shown can be followed by hand.
"""

from pysdr.checker.checks.datacr import check_datacr
from pysdr.checker.checks.myknn import check_myknn
from pysdr.checker.checks.mylm_g import check_mylm_g
from pysdr.checker.checks.runsim import check_runsim
from pysdr.checker.checks.sdr import check_sdr
from pysdr.checker.checks.trcor import check_trcor

CHECKS = {
    "sdr": check_sdr,
    "datacr": check_datacr,
    "trcor": check_trcor,
    "runsim": check_runsim,
    "myknn": check_myknn,
    "mylm_g": check_mylm_g,
}
