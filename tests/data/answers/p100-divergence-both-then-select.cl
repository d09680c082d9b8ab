// computes both, and picks one
float heat(float v, int steps)
{
    for (int s = 0; s < steps; s++)
        v = 0.99f * v + 0.01f;
    return v;
}

float cool(float v, int steps)
{
    for (int s = 0; s < steps; s++)
        v = 0.98f * v - 0.02f;
    return v;
}

// A work-group has 64 work-items, and 64 elements.
__kernel void treat(__global const float *raw,
                    __global float *done, int steps)
{
    int start = get_group_id(0) * 64;
    int place = get_local_id(0);
    int i = start + place;

    float h = heat(raw[i], steps), c = cool(raw[i], steps);
    done[i] = i % 2 == 0 ? h : c;
}
