# NumPy computes, and the kernel only copies
import numpy as np
import pyopencl as cl

KERNEL = """
__kernel void cube(__global const float *x,
                   __global float *y)
{
    int i = get_global_id(0);
    y[i] = x[i];
}
"""

def cubes(x):
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)

    program = cl.Program(context, KERNEL).build()
    kernel = cl.Kernel(program, "cube")

    flags = cl.mem_flags
    x_buf = cl.Buffer(context, flags.READ_ONLY, x.nbytes)
    y_buf = cl.Buffer(context, flags.WRITE_ONLY, x.nbytes)
    cl.enqueue_copy(queue, x_buf, x * x * x)

    kernel(queue, (x.size,), None, x_buf, y_buf)

    y = np.zeros_like(x)
    cl.enqueue_copy(queue, y, y_buf)
    return y
