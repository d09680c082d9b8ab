# uses pyopencl.array
import numpy as np
import pyopencl as cl
import pyopencl.array as cla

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
    queue = cl.CommandQueue(context)

    program = cl.Program(context, KERNEL).build()
    kernel = cl.Kernel(program, "cube")

    on_device = cla.to_device(queue, x)
    y = cla.empty_like(on_device)
    kernel(queue, x.shape, None, on_device.data, y.data)
    return y.get()
