// Combines one value from each work-item of a work-group.
//
//     DEFINE_GROUP_REDUCE(group_max, float, fmax)
//
//     __kernel void k(...)
//     {
//         __local float scratch[64];                // one for each work-item
//         float greatest = group_max(mine, scratch);
//
// The values meet in a tree: at each step the upper half hand theirs to the lower half, so 256
// values take 8 steps. `combine` is a function or macro of two values, and must be commutative and
// associative. The work-group may have any size and shape. These functions hold barriers, so all of
// its work-items must call them together.
#pragma once

// Defines two functions.
//
// T name(T value, __local T *scratch)
//     Gives every work-item the result for the whole work-group. `scratch` is free again afterwards.
//
// T name_team(T value, __local T *mine, uint lane, uint lanes, uint step)
//     Reduces several teams of `lanes` work-items at once, such as each row or column of a tile, and
//     gives the result to lane 0 of each. `mine` is this work-item's own element of scratch, and the
//     next lane's lies `step` further. Put a barrier before the next use of that memory.
#define DEFINE_GROUP_REDUCE(name, T, combine)                                                      \
    T name##_team(T value, __local T *mine, uint lane, uint lanes, uint step)                      \
    {                                                                                              \
        while (lanes > 1) {                                                                        \
            const uint lower = (lanes + 1) / 2;                                                    \
            if (lane >= lower && lane < lanes)                                                     \
                *mine = value;                                                                     \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            if (lane + lower < lanes)                                                              \
                value = combine(value, mine[lower * step]);                                        \
            lanes = lower;                                                                         \
        }                                                                                          \
        return value;                                                                              \
    }                                                                                              \
                                                                                                   \
    T name(T value, __local T *scratch)                                                            \
    {                                                                                              \
        const uint lanes = get_local_size(0) * get_local_size(1) * get_local_size(2);              \
        const uint lane = get_local_id(0) + get_local_size(0) *                                    \
                          (get_local_id(1) + get_local_size(1) * get_local_id(2));                 \
        value = name##_team(value, scratch + lane, lane, lanes, 1);                                \
        if (lane == 0)                                                                             \
            scratch[0] = value;                                                                    \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        value = scratch[0];                                                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return value;                                                                              \
    }
