// each key counts the smaller ones
#define SIZE 256 // of a work-group

// The whole group calls this. Of each two partners, the
// lower place gets the smaller key.
void order(__local float *tile, int place, int partner)
{
    if (place < partner && partner < SIZE) {
        float low = tile[place];
        float high = tile[partner];
        tile[place] = fmin(low, high);
        tile[partner] = fmax(low, high);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Step 1: each group sorts its block.
__kernel void sort_blocks(__global float *keys)
{
    __local float tile[SIZE];
    int place = get_local_id(0);
    tile[place] = keys[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    float key = tile[place];
    int rank = 0;
    for (int k = 0; k < SIZE; k++)
        rank += tile[k] < key || (tile[k] == key && k < place);
    keys[get_group_id(0) * SIZE + rank] = key;
}

// The other two are finished. They merge the blocks.
// A round whose partners are in different blocks:
__kernel void far_round(__global float *keys, int mask)
{
    int i = get_global_id(0);
    int partner = i ^ mask;
    if (i < partner) {
        float low = keys[i];
        float high = keys[partner];
        keys[i] = fmin(low, high);
        keys[partner] = fmax(low, high);
    }
}

// The last rounds of a merge, within each block:
__kernel void near_rounds(__global float *keys)
{
    __local float tile[SIZE];
    int place = get_local_id(0);
    tile[place] = keys[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int gap = SIZE / 2; gap > 0; gap /= 2)
        order(tile, place, place ^ gap);
    keys[get_global_id(0)] = tile[place];
}
