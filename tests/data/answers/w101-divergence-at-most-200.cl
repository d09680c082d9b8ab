// stops after 200 steps
float heat(float v, int steps)
{
    for (int s = 0; s < min(steps, 200); s++)
        v = 0.99f * v + 0.01f;
    return v;
}

float cool(float v, int steps)
{
    for (int s = 0; s < min(steps, 200); s++)
        v = 0.98f * v - 0.02f;
    return v;
}

// A work-group has 64 work-items, and 64 elements.
__kernel void treat(__global const float *raw,
                    __global float *done, int steps)
{
    int start = get_group_id(0) * 64;
    int place = get_local_id(0);
    int i = start + 2 * (place % 32) + place / 32;

    if (i % 2 == 0)
        done[i] = heat(raw[i], steps);
    else
        done[i] = cool(raw[i], steps);
}
