// Matrix product, for a GPU: dest = a b, where a is m × k and b is k × n.
//
// Memory is far too slow to fetch two numbers for each multiplication, so each is used many times. A
// work-group makes a tile of the result, and brings TILE_K columns of a and rows of b at a time into
// local memory. A work-item keeps ITEM_M × ITEM_N sums in registers: with 8 × 8, it reads 16 numbers for
// 64 multiply-adds. Local memory has two buffers, so the next slices load while these are multiplied.
//
//   Real                      float or double
//   TILE_M, TILE_N, TILE_K    the sides of a work-group's tile, and the depth of a slice
//   ITEM_M, ITEM_N            the sides of a work-item's share, in multiples of 4
//   TRANSPOSE_A, TRANSPOSE_B  1 if that matrix is stored the other way round

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define Real4 JOIN(Real, 4)
#define INLINE static inline __attribute__((always_inline))

#define DOWN (TILE_M / ITEM_M)
#define ACROSS (TILE_N / ITEM_N)
#define GROUP (DOWN * ACROSS)
// Vectors of each slice that a work-item loads.
#define LOADS_A (TILE_M * TILE_K / 4 / GROUP)
#define LOADS_B (TILE_N * TILE_K / 4 / GROUP)

// Both slices lie in local memory with k as their row. The spare vector spreads a column over the banks.
typedef struct {
    Real4 a[TILE_K][TILE_M / 4 + 1], b[TILE_K][TILE_N / 4 + 1];
} Slices;

// What lies under a tile in a or b. A "line" is a row of a or a column of b.
typedef struct {
    __global const Real *start;
    ulong stride;
    uint side, lines; // of the tile, and those of them that exist
    bool along_k;     // whether k is the index that counts along a row in memory
} Operand;

// The row and column in memory of a work-item's vector, within a slice.
INLINE uint2 place_in_slice(Operand from, uint load)
{
    const uint vector = load * GROUP + get_local_id(0), width = (from.along_k ? TILE_K : from.side) / 4;
    return (uint2)(vector / width, vector % width * 4);
}

enum { ALIGNED, UNALIGNED, AT_EDGE };

// Four neighbours from the slice that starts at `k` and is `depth` deep. Outside it they are 0.
INLINE Real4 load(Operand from, uint load, ulong k, uint depth, int how)
{
    const uint2 at = place_in_slice(from, load);
    __global const Real *first = from.start + at.x * from.stride + at.y + (from.along_k ? k : k * from.stride);
    if (how == ALIGNED)
        return *(__global const Real4 *)first;
    if (how == UNALIGNED)
        return vload4(0, first);
    const uint rows = from.along_k ? from.lines : depth;
    const uint columns = at.x < rows ? from.along_k ? depth : from.lines : 0;
    return (Real4)(at.y < columns ? first[0] : 0, at.y + 1 < columns ? first[1] : 0,
                   at.y + 2 < columns ? first[2] : 0, at.y + 3 < columns ? first[3] : 0);
}

INLINE void stage(Operand from, uint load, Real4 value, __local Real4 *slice)
{
    const uint2 at = place_in_slice(from, load);
    const uint row = from.side + 4;
    if (from.along_k) {
        __local Real *to = (__local Real *)slice + at.y * row + at.x;
        to[0] = value.x;
        to[row] = value.y;
        to[2 * row] = value.z;
        to[3 * row] = value.w;
    } else {
        slice[at.x * (row / 4) + at.y / 4] = value;
    }
}

typedef struct {
    Real4 a[LOADS_A], b[LOADS_B];
} Loaded;

#define FOR(i, count) _Pragma("unroll") for (uint i = 0; i < (count); i++)

INLINE void load_slices(Loaded *loaded, Operand a, Operand b, ulong k, uint depth, int how)
{
    FOR(i, LOADS_A) loaded->a[i] = load(a, i, k, depth, how);
    FOR(i, LOADS_B) loaded->b[i] = load(b, i, k, depth, how);
}

INLINE void stage_slices(const Loaded *loaded, Operand a, Operand b, __local Slices *slices)
{
    FOR(i, LOADS_A) stage(a, i, loaded->a[i], slices->a[0]);
    FOR(i, LOADS_B) stage(b, i, loaded->b[i], slices->b[0]);
    barrier(CLK_LOCAL_MEM_FENCE);
}

// A work-item's share is made of blocks of 4 × 4, spread over the tile, so that neighbours read
// neighbouring vectors. 32 neighbours cover 4 × 8 such blocks, which needs the fewest different vectors.
#define WIDE (ACROSS < 8 ? ACROSS : 8)
#define MY_ROW (get_local_id(0) / WIDE % DOWN)
#define MY_COLUMN (get_local_id(0) / WIDE / DOWN * WIDE + get_local_id(0) % WIDE)

typedef struct {
    Real4 a[ITEM_M / 4], b[ITEM_N / 4];
} Factors;

INLINE void read_factors(Factors *factors, __local const Slices *slices, uint k)
{
    FOR(i, ITEM_M / 4) factors->a[i] = slices->a[k][i * DOWN + MY_ROW];
    FOR(j, ITEM_N / 4) factors->b[j] = slices->b[k][j * ACROSS + MY_COLUMN];
}

INLINE void multiply(Real4 sums[ITEM_M][ITEM_N / 4], const Factors *factors)
{
    FOR(i, ITEM_M / 4) {
        const Real a[4] = {factors->a[i].x, factors->a[i].y, factors->a[i].z, factors->a[i].w};
        FOR(row, 4) FOR(j, ITEM_N / 4) sums[4 * i + row][j] += a[row] * factors->b[j];
    }
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void matmul(__global const Real *restrict a, __global const Real *restrict b, __global Real *restrict dest,
            ulong m, ulong n, ulong k, ulong a_stride, ulong b_stride, ulong dest_stride)
{
    __local Slices slices[2];
    const uint tiles_across = (n + TILE_N - 1) / TILE_N;
    const ulong top = (ulong)((uint)get_group_id(0) / tiles_across) * TILE_M;
    const ulong left = (ulong)((uint)get_group_id(0) % tiles_across) * TILE_N;
    const Operand from_a = {a + (TRANSPOSE_A ? top : top * a_stride), a_stride, TILE_M,
                            min(m - top, (ulong)TILE_M), !TRANSPOSE_A};
    const Operand from_b = {b + (TRANSPOSE_B ? left * b_stride : left), b_stride, TILE_N,
                            min(n - left, (ulong)TILE_N), TRANSPOSE_B};

    Real4 sums[ITEM_M][ITEM_N / 4];
    FOR(i, ITEM_M) FOR(j, ITEM_N / 4) sums[i][j] = 0;

    // The last slice may be thinner. It is taken first, so that the loop meets only whole ones.
    const ulong whole = sub_sat(k, 1ul) / TILE_K * TILE_K;
    Loaded loaded;
    Factors factors[2];
    uint now = 0;
    load_slices(&loaded, from_a, from_b, whole, k - whole, AT_EDGE);
    stage_slices(&loaded, from_a, from_b, slices);
    read_factors(factors, slices, 0);

    // The factors for the next k are read while those for this one are multiplied.
#define MULTIPLY_WHOLE_SLICES(how)                                                                 \
    for (ulong next = 0; next < whole; next += TILE_K) {                                           \
        load_slices(&loaded, from_a, from_b, next, TILE_K, how);                                   \
        FOR(step, TILE_K) {                                                                        \
            if (step == TILE_K - 1)                                                                \
                stage_slices(&loaded, from_a, from_b, slices + (now ^= 1));                        \
            read_factors(factors + (step + 1) % 2, slices + now, (step + 1) % TILE_K);             \
            multiply(sums, factors + step % 2);                                                    \
        }                                                                                          \
    }
    if (from_a.lines < TILE_M || from_b.lines < TILE_N)
        MULTIPLY_WHOLE_SLICES(AT_EDGE)
    else if (a_stride % 4 != 0 || b_stride % 4 != 0)
        MULTIPLY_WHOLE_SLICES(UNALIGNED)
    else
        MULTIPLY_WHOLE_SLICES(ALIGNED)
    FOR(step, TILE_K) {
        read_factors(factors, slices + now, step);
        multiply(sums, factors);
    }

    FOR(i, ITEM_M) FOR(j, ITEM_N / 4) {
        const uint row = (i / 4 * DOWN + MY_ROW) * 4 + i % 4, column = (j * ACROSS + MY_COLUMN) * 4;
        __global Real *to = dest + (top + row) * dest_stride + left + column;
        const uint columns = row < from_a.lines ? sub_sat(from_b.lines, column) : 0;
        const Real four[4] = {sums[i][j].x, sums[i][j].y, sums[i][j].z, sums[i][j].w};
        if (columns >= 4 && dest_stride % 4 == 0)
            *(__global Real4 *)to = sums[i][j];
        else
            FOR(each, 4) if (each < columns) to[each] = four[each];
    }
}
