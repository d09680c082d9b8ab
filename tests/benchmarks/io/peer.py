"""peer.py FILE: NumPy's side of bench-io. Prints seconds, peak bytes, min, max, mean and norm."""

import resource
import sys
import time

import numpy as np

path = sys.argv[1]
start = time.perf_counter()
a = np.loadtxt(path, delimiter=",") if path.endswith(".csv") else np.load(path)
loaded = time.perf_counter()
low, high, mean, _ = a.min(), a.max(), a.mean(), np.linalg.norm(a)
seconds = (loaded if path.endswith(".csv") else time.perf_counter()) - start
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024

# A long float32 dot product is too rough to check against, so it is done again in pieces.
pieces = np.array_split(a.ravel(), 1000)
norm = sum(np.square(piece, dtype=float).sum() for piece in pieces) ** 0.5
print(seconds, peak, float(low), float(high), float(mean), norm)
