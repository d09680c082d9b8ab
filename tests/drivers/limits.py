"""What a driver can't do. `run` fails if one of these shows in another way, or not at all."""

from __future__ import annotations

import re
from typing import NamedTuple


class Limit(NamedTuple):
    drivers: str  # a pattern, as the next two are
    items: str  # PART/NAME
    shows: str  # in Kernelpad's message
    cause: str


LIMITS = [
    Limit("rusticl-22", "cases/typedef-argument", "no double precision", "it has no double"),
    Limit("rusticl-22", "cases/endless-loop", "exit 0", "it ends a loop after 65,535 rounds"),
    # Both pass with POCL_WORK_GROUP_METHOD=cbs.
    Limit(
        "pocl",
        "operations/fft.itMatchesTheReference",
        "gives wrong results for its test data",
        "it miscompiles one 3-D transform, which the proof refuses",
    ),
    Limit(
        "pocl",
        "operations/select.keepsSomeAllOrNoneOfEveryLength",
        "it crashed",
        "it miscompiles the GPU's kernel, which a CPU gets only on request",
    ),
    Limit(
        "intel",
        "operations/fft.itRunsOnAPartOfADevice",
        "null handle can't be wrapped as a Queue",
        "it makes no queue on a part of a context's device",
    ),
    Limit(
        "rusticl.*",
        "operations/fft.itRunsOnAPartOfADevice",
        "serves the processor|Compared values are not the same",
        "it can't divide a device",
    ),
]


def known_limit(driver: str, part: str, item: str) -> Limit | None:
    for limit in LIMITS:
        if re.fullmatch(limit.drivers, driver) and re.fullmatch(limit.items, f"{part}/{item}"):
            return limit
    return None
