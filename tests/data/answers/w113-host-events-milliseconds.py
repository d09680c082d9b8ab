# returns milliseconds
import numpy as np
import pyopencl as cl

KERNEL = """
__kernel void cube(__global const float *x,
                   __global float *y)
{
    int i = get_global_id(0);
    y[i] = x[i] * x[i] * x[i];
}
"""

def cubes(x):
    context = cl.create_some_context(interactive=False)
    timed = cl.command_queue_properties.PROFILING_ENABLE
    queue = cl.CommandQueue(context, properties=timed)

    program = cl.Program(context, KERNEL).build()
    kernel = cl.Kernel(program, "cube")

    flags = cl.mem_flags
    x_buf = cl.Buffer(context, flags.READ_ONLY, x.nbytes)
    y_buf = cl.Buffer(context, flags.WRITE_ONLY, x.nbytes)
    cl.enqueue_copy(queue, x_buf, x)

    event = kernel(queue, (x.size,), None, x_buf, y_buf)
    event.wait()
    ticks = event.profile.end - event.profile.start
    seconds = ticks * 1e-6

    y = np.zeros_like(x)
    cl.enqueue_copy(queue, y, y_buf)
    return y, [seconds]
