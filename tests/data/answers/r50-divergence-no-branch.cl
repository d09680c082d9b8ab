// one loop, whose constants are chosen beforehand
kernel void treat(global const float *raw, global float *done, int steps)
{
    int i = get_global_id(0);
    float v = raw[i], a = i % 2 ? 0.98f : 0.99f, b = i % 2 ? -0.02f : 0.01f;
    for (int s = 0; s < steps; s++) v = a * v + b;
    done[i] = v;
}
