"""numpy_peer.py CASE LENGTH: a peer for bench-primitives, which has only the histograms."""

import statistics
import sys
import timeit

import numpy as np


def main() -> None:
    case, length = sys.argv[1], int(sys.argv[2])
    if case == "histogram":
        values = np.random.default_rng(1).integers(256, size=length, dtype=np.uint8)
    elif case == "constant-histogram":
        values = np.full(length, 7, np.uint8)
    else:
        return
    assert np.bincount(values)[7] == np.count_nonzero(values == 7)
    print(statistics.median(timeit.repeat(lambda: np.bincount(values), number=1, repeat=5)))


if __name__ == "__main__":
    main()
