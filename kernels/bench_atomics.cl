// The rate of atomic additions, when all work-items share a counter and when each has its own.
//
// `spacing` is the distance between the counters of neighbours, and 0 makes them share. It is an
// argument because a compiler that can see the sharing may add up a whole warp's values first.

#include <kernelpad/bench_vector.h>

KERNEL add_global(__global uint *counters, uint spacing, uint rounds)
{
    for (uint round = 0; round < rounds; round++)
        atomic_add(counters + get_global_id(0) * spacing, round + 1);
}

KERNEL add_local(__global uint *counters, uint spacing, uint rounds)
{
    __local uint shared_counters[GROUP];
    shared_counters[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint round = 0; round < rounds; round++)
        atomic_add(shared_counters + get_local_id(0) * spacing, round + 1);

    barrier(CLK_LOCAL_MEM_FENCE);
    counters[get_global_id(0)] = shared_counters[get_local_id(0)];
}
