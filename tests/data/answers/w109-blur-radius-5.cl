// stops at a radius of 5
__kernel void blur(__read_only image2d_t noisy,
                   __write_only image2d_t blurred,
                   sampler_t edge, int radius)
{
    int x = get_global_id(0);
    int y = get_global_id(1);

    radius = min(radius, 5);
    float4 sum = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            sum += read_imagef(noisy, edge,
                               (int2)(x + dx, y + dy));

    float side = 2 * radius + 1;
    write_imagef(blurred, (int2)(x, y),
                 sum / (side * side));
}
