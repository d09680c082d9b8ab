# copies on the device in place of swapping
import numpy as np
import pyopencl as cl

KERNEL = """
// The smoke moves one cell around a ring, and thins.
__kernel void drift(__global const float *now,
                    __global float *next)
{
    int i = get_global_id(0);
    int n = get_global_size(0);
    next[(i + 1) % n] = 0.99f * now[i];
}
"""

def simulate(smoke, steps):
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    program = cl.Program(context, KERNEL).build()
    kernel = cl.Kernel(program, "drift")

    flags = cl.mem_flags.READ_WRITE
    now = cl.Buffer(context, flags, smoke.nbytes)
    then = cl.Buffer(context, flags, smoke.nbytes)
    state = smoke.copy()

    cl.enqueue_copy(queue, now, state)
    for _ in range(steps):
        kernel(queue, (state.size,), None, now, then)
        cl.enqueue_copy(queue, now, then)
    cl.enqueue_copy(queue, state, now)
    return state
