// keeps inclusive offsets, and takes the block before
#define SIZE 128 // of a work-group

// The whole group calls this. Each work-item gets the
// sum of its own value and all those before it, and the
// group's total is left in tile[SIZE - 1].
int group_scan(__local int *tile, int value)
{
    int place = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE); // the tile is free
    tile[place] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int reach = 1; reach < SIZE; reach *= 2) {
        if (place >= reach)
            value += tile[place - reach];
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[place] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return value;
}

// Step 1, which is finished.
__kernel void scan_blocks(__global const int *moves,
                          __global int *walk,
                          __global int *totals, int n)
{
    __local int tile[SIZE];
    int i = get_global_id(0);
    int sum = group_scan(tile, i < n ? moves[i] : 0);
    if (i < n)
        walk[i] = sum;
    if (get_local_id(0) == SIZE - 1)
        totals[get_group_id(0)] = sum;
}

// Step 2, in one work-group: offsets[b] is the sum of
// the totals of all blocks before b.
__kernel void scan_totals(__global const int *totals,
                          __global int *offsets,
                          int blocks)
{
    __local int tile[SIZE];
    int carry = 0;
    for (int start = 0; start < blocks; start += SIZE) {
        int b = start + get_local_id(0);
        int total = b < blocks ? totals[b] : 0;
        int sum = group_scan(tile, total);
        if (b < blocks)
            offsets[b] = carry + sum;
        carry += tile[SIZE - 1];
    }
}

// Step 3
__kernel void add_offsets(__global int *walk,
                          __global const int *totals,
                          __global const int *offsets,
                          int n)
{
    int i = get_global_id(0);
    if (i < n && i >= SIZE)
        walk[i] += offsets[get_group_id(0) - 1];
}
