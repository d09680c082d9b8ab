// NVIDIA's instructions for the 32 work-items of a warp, which OpenCL C has no words for.
//
// They build only with NVIDIA's driver, and need a GPU of compute capability 7.0 or later. A warp is
// 32 neighbours in a one-dimensional work-group, and all of them must make each call together.
#pragma once

// Bit i of the result says whether lane i voted true.
uint warp_vote(bool vote)
{
    uint votes;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                 : "=r"(votes) : "r"((uint)vote));
    return votes;
}

// The value that another lane passed.
uint warp_shuffle(uint value, uint lane)
{
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane));
    return value;
}

// Replaces a variable of any type with that of another lane.
#define WARP_SHUFFLE(T, variable, lane)                                                            \
    do {                                                                                           \
        union { T whole; uint words[(sizeof(T) + 3) / 4]; } moved = {variable};                    \
        _Pragma("unroll") for (uint word = 0; word < (sizeof(T) + 3) / 4; word++)                  \
            moved.words[word] = warp_shuffle(moved.words[word], lane);                             \
        variable = moved.whole;                                                                    \
    } while (0)

// The lanes whose value has the same lowest 8 bits as this one's. Each bit takes one vote.
uint warp_match_byte(uint value)
{
    uint same = ~0u;
#pragma unroll
    for (uint bit = 1; bit < 256; bit *= 2) {
        uint agree;
        asm volatile("{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0;"
                     "  vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
                     : "=&r"(agree) : "r"(value), "r"(bit));
        same &= agree;
    }
    return same;
}

// As barrier(), for one warp.
void warp_barrier(void)
{
    asm volatile("bar.warp.sync -1;" ::: "memory");
}

// Loads and stores that other work-groups see while the kernel runs. Each is all or nothing.

uint load_shared_32(__global const uint *from)
{
    uint value;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(from));
    return value;
}

ulong load_shared_64(__global const ulong *from)
{
    ulong value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(from));
    return value;
}

void store_shared_32(__global uint *to, uint value)
{
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" :: "l"(to), "r"(value));
}

void store_shared_64(__global ulong *to, ulong value)
{
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" :: "l"(to), "l"(value));
}
