// Kernels that run just before one that is being timed.

// Empties a device's caches by reading a buffer that is larger than they are. Each work-item reads
// one cache line. Reading leaves nothing to be written back while the next kernel is being timed,
// and a driver's own fill may go past the caches altogether.
__kernel void evict(__global const uint16 *ballast, __global uint *never)
{
    const uint16 line = ballast[get_global_id(0)];
    // The ballast is all zeros, but the compiler can't know that and so keeps the read.
    if (any(line != 0))
        *never = 1;
}

// Keeps the queue busy for some tens of microseconds: one work-item, whose every step needs the last.
__kernel void hold(float x, __global uint *never)
{
    for (int i = 0; i < 25000; i++)
        x = x * x + 0.1f;
    if (x < 0.01f)
        *never = 1;
}
