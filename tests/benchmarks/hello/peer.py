#!/usr/bin/python3
"""Doubles 50,000 random floats, or as many as its argument says, with PyOpenCL. It prints the
norms of the error and the input."""
import sys

import numpy as np
import pyopencl as cl

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, """
    __kernel void twice(__global float *a) { int i = get_global_id(0); a[i] = 2 * a[i]; }
""").build()

count = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000
values = np.random.default_rng().random(count, dtype=np.float32)
on_device = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
program.twice(queue, values.shape, None, on_device)
doubled = np.empty_like(values)
cl.enqueue_copy(queue, doubled, on_device)
print(np.linalg.norm(doubled - 2 * values), np.linalg.norm(values))
