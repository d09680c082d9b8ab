"""Prints arrays as NumPy computes them, for generate_test.cpp: init, dtype, shape, bytes in hex.

The random arrays follow docs/exact-rules.md alone, for an array named "samples".
"""

import numpy as np


def splitmix(seed, n):
    z = np.asarray(seed, np.uint64) + (np.asarray(n, np.uint64) + np.uint64(1)) * np.uint64(
        0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def unit(bits, digits=53):
    return (bits >> np.uint64(64 - digits)) / 2.0**digits


def show(init, dtype, array):
    shape = ",".join(map(str, array.shape))
    print(init, dtype, shape, array.astype(dtype).tobytes().hex(), sep="\t")


np.seterr(all="ignore")
seed = 2166136261
for byte in b"samples":
    seed = (seed ^ byte) * 16777619 % 2**32

i = np.arange(1300)
bits, even, odd = (splitmix(seed, n) for n in (i, 2 * i, 2 * i + 1))
for dtype, digits in ("float16", 11), ("float32", 24), ("float64", 53):
    show("random", dtype, unit(bits, digits))
show("random", "complex64", unit(even, 24) + 1j * unit(odd, 24))
show("random", "bool", bits >> np.uint64(63))
for dtype in "int8", "uint64":
    show("random", dtype, (bits >> np.uint64(32)) * np.uint64(100) >> np.uint64(32))
radius, angle = np.sqrt(-2 * np.log(1 - unit(even))), 2 * np.pi * unit(odd)
show("normal", "float32", radius * np.cos(angle))
show("normal", "complex64", radius * np.cos(angle) + 1j * radius * np.sin(angle))
show("zeros", "float16", np.zeros((3, 2)))

first, second = (unit(splitmix(splitmix(seed, call), i)) for call in (0, 1))
show("rand() - 2 * rand()", "float64", first - 2 * second)
show("max(rand() for k in range(-1, 2))", "float64",
     np.max([unit(splitmix(splitmix(splitmix(seed, 0), k % 2**64), i)) for k in (-1, 0, 1)], axis=0))

show("(i - 650) / 7", "int16", (i - 650) / 7)
show("(i - 650) / 7", "float16", (i - 650) / 7)
show("i % 3", "bool", i % 3)
show("(i - 5.5) // 0", "float32", (i - 5.5) // 0)
show("(i - 600) * 0.1 % -1.5", "float64", (i - 600) * 0.1 % -1.5)
show("(i * 0x9E3779B97F4A7C15) % 2**64", "uint64",
     i.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15))
show("exp(0.01j * i) * (1 + i)", "complex64", np.exp(0.01j * i) * (1 + i))

i0, i1, i2 = np.indices((7, 11, 13))
show("100 * i0 + 10 * i1 - i2", "int32", 100 * i0 + 10 * i1 - i2)

A = np.arange(33 * 700).reshape(33, 700) % 17 - 8.0
B = np.arange(700 * 21).reshape(700, 21) % 13 - 6.0
show("sum(A[i0, k] * B[k, i1] for k in range(700))", "float32", A @ B)
show("A[i1, i0]", "float64", A.T)
show("A - max(A[i0, k] for k in range(9)) + min(A)", "int32",
     A - A[:, :9].max(axis=1, keepdims=True) + A.min())
show("sum(A[k] for k in range(i + 1))", "int64", A.ravel()[:900].cumsum())
show("max(A, 0)", "float32", np.maximum(A, 0))
padded = np.pad(B, 1)
show("sum(B[r, c] for r in range(i0 - 1, i0 + 2) if 0 <= r < B.shape0 "
     "for c in range(i1 - 1, i1 + 2) if 0 <= c < B.shape1)", "int32",
     sum(padded[r:r + 700, c:c + 21] for r in range(3) for c in range(3)))
