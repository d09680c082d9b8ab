// Empties a device's caches by reading a buffer that is larger than they are. Each work-item reads
// one cache line. Reading leaves nothing to be written back while the next kernel is being timed,
// and a driver's own fill may go past the caches altogether.

__kernel void evict(__global const uint16* ballast, __global uint* never)
{
    const uint16 line = ballast[get_global_id(0)];
    // The ballast is all zeros, but the compiler can't know that and so keeps the read.
    if (any(line != 0))
        *never = 1;
}
