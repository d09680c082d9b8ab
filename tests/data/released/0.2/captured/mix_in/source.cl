typedef struct { char tag; float scale; int steps[2]; } Settings;
kernel void mix_in(global const float *x, global float *y, global const int *absent,
                   local float *tile, Settings s, float3 v, ulong big, float tiny)
{
    size_t i = get_global_id(0) - get_global_offset(0);
    tile[get_local_id(0)] = x[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    y[i] = tile[0] * s.scale + s.tag + s.steps[1] + v.z + (absent ? 1000 : 0)
           + (big >> 62) + tiny * 1e30f + get_global_offset(0);
}
kernel void add(global float *a, global const float *b) { a[get_global_id(0)] += b[0]; }
kernel void put(global int *out, int value) { out[get_global_id(0)] = value; }
kernel void wild(global int *out) { out[get_global_id(0) << 40] = 1; }
kernel void shade(read_only image2d_t in, sampler_t how, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, how, convert_float2(at) / 3) * (float4)(1, 2, 3, 4));
}
