// The cost of a launch: one work-item, which does only enough to show that it ran.

__kernel void count_launch(__global uint *launches)
{
    *launches += 1;
}
