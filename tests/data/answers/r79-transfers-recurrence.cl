// turns a vector in place of taking each sine
__kernel void series(__global const float *x,
                     __global float *y,
                     int n, int terms)
{
    int i = get_global_id(0);
    if (i >= n)
        return;

    float angle = x[i];
    float sum = 0;
    float c, s = sincos(angle, &c);
    float c2, s2 = sincos(2 * angle, &c2);
    for (int k = 0; k < terms; k++) {
        sum += s / (2 * k + 1);
        float t = s * c2 + c * s2;
        c = c * c2 - s * s2;
        s = t;
    }
    y[i] = sum;
}
