"""numpy_peer.py EXPRESSION: prints NumPy's best processor time for it, and the sum of its result."""

import sys
import time
import timeit

import numpy as np


def hello():
    before = np.random.default_rng(1).random(50_000, np.float32)
    return np.allclose(twice(before), 2 * before)


def twice(values):
    return values + values


n = 4_000_000
a = ((np.arange(n) * 7919 % 1001 - 500) / 64).astype(np.float32)
noise = ((np.arange(1024 * 1024) ** 2 % 1_000_003 * 7919 % 2001 - 1000) / 999).astype(np.float32)
A = noise.reshape(1024, 1024).astype(np.float64)
x = noise[:1_000_000]
c = np.arange(1_000_000, dtype=np.int32) % 7
M = a.reshape(2000, 2000)
code = compile(sys.argv[1], "expression", "eval")
times = timeit.repeat(lambda: eval(code, globals()), timer=time.process_time, number=1, repeat=5)
print(min(times), np.sum(eval(code), dtype=np.float64))
